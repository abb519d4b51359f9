// Under Node the package's own entry is `node:crypto` again, and this one ships no types.
declare module "js-sha256/build/sha256.min.mjs" {
  export { sha256 } from "js-sha256";
}
