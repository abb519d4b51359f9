import { BIN_DIR, RUNTIME_DIR } from "../method/layout.ts";
import { openBundle } from "../runtime/bundle.ts";
import { type Chunks, link } from "../runtime/link.ts";

// Built into `aidlc.cjs`: it picks a bundle, runs it and exits.

interface Bundle {
  run(argv: string[]): Promise<number>;
}

const runOf = (fetch: (wanted: number[]) => Chunks) => (link(fetch)(0) as Bundle).run;

async function launch(argv: string[]): Promise<number> {
  const name = argv[0] === "hook" || argv[0] === "statusline" ? "hook" : "cli";
  // Spelled out so that `bun build` finds both.
  if (process.versions.bun) return runOf(() => (name === "hook" ? require("./hook.cjs") : require("./cli.cjs")))(argv);
  const here = import.meta.dirname;
  const isInstalled = here.replaceAll("\\", "/").endsWith(`/${BIN_DIR}`);
  const cacheDir = isInstalled ? `${here.slice(0, -BIN_DIR.length)}${RUNTIME_DIR}/code/${name}` : undefined;
  const { fetch, remember } = openBundle(here, name, cacheDir);
  const code = await runOf(fetch)(argv);
  remember();
  return code;
}

async function main(argv: string[]): Promise<number> {
  try {
    return await launch(argv);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    console.error(
      `AI-DLC could not run: ${cause}. If ${BIN_DIR} is damaged, restore it from git or run: aidlc config --force`,
    );
    // A harness takes any other code as leave to go on unguarded.
    return argv[0] === "hook" ? 2 : 1;
  }
}

// The launcher hid this from Node's start-up. Programs that sensors run still need it.
if (process.env.AIDLC_CA_CERTS) process.env.NODE_EXTRA_CA_CERTS = process.env.AIDLC_CA_CERTS;
// Meant for this process alone.
delete process.env.BUN_JSC_thresholdForJITAfterWarmUp;
// Stands if the work never settles, so that a hook cannot pass by falling silent.
process.exitCode = 2;
main(process.argv.slice(2)).then((code) => process.exit(code));
