import { RUNTIME_DIR } from "../method/layout.ts";
import { stampOf, under } from "../workspace/files.ts";
import { keepIfWritable } from "../workspace/keep.ts";
import type { Project } from "../workspace/project.ts";
import { readSealed, sealedText } from "../workspace/sealed.ts";

/** Git's configuration can include files that no stamp here covers. */
const TRUSTED_MS = 60 * 60_000;

/** The configured identity only: the one that git makes up holds the host's name. */
export async function gitIdentity(project: Project): Promise<string | undefined> {
  const path = under(project.root, RUNTIME_DIR, "identity.json");
  const configs = [under(project.root, ".git/config"), under(project.env.HOME ?? "", ".gitconfig")];
  const stamp = configs.map(stampOf).join();
  const cached = readSealed<{ stamp: string; atMs: number; identity?: string }>(path);
  if (cached?.stamp === stamp && Date.now() - cached.atMs < TRUSTED_MS) return cached.identity;

  const { git } = await import("../workspace/git.ts");
  const listed = git(project, ["config", "--get-regexp", "^user\\.(name|email)$"]).stdout.split("\n");
  const value = (key: string) =>
    listed
      .findLast((line) => line.startsWith(key))
      ?.slice(key.length)
      .trim();
  const [name, email] = [value("user.name"), value("user.email")];
  const identity = [name, email && `<${email}>`].filter(Boolean).join(" ") || undefined;
  keepIfWritable(path, sealedText(path, { stamp, atMs: Date.now(), identity }));
  return identity;
}
