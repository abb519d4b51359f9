import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atGate, atStep, drive } from "../test/support/agent.ts";
import { binaryDir, compile, linkBinary } from "../test/support/binary.ts";
import { Shop } from "../test/support/shop.ts";

/** Every write is judged against these, so there are about as many as in a real project. */
const IGNORED = `__pycache__/ *.py[cod] *.so .Python build/ develop-eggs/ dist/ downloads/ eggs/ .eggs/ lib64/ parts/
  sdist/ var/ wheels/ *.egg-info/ .installed.cfg *.egg MANIFEST *.manifest *.spec pip-log.txt htmlcov/ .tox/ .nox/
  .coverage .coverage.* .cache nosetests.xml coverage.xml *.cover .hypothesis/ .pytest_cache/ cover/ *.mo *.pot *.log
  local_settings.py db.sqlite3 instance/ .scrapy docs/_build/ target/ .ipynb_checkpoints .pdm.toml celerybeat.pid
  *.sage.py .env .venv env/ venv/ .ropeproject /site .mypy_cache/ dmypy.json .pyre/ .pytype/ .idea/ .DS_Store`;

/** Python, because upstream's sensors download tools when JavaScript is written. */
export const TOY_FILES = {
  "src/app.py": "def total(a, b):\n    return a - b\n",
  "pyproject.toml": '[project]\nname = "shop"\n',
  "README.md": "# Shop\n",
  ".gitignore": `${IGNORED.split(/\s+/).join("\n")}\n`,
};

/** A project in which calls can be timed, whoever's engine it holds. */
export interface Site {
  root: string;
  env: Record<string, string | undefined>;
  session: string;
  transcript: string;
  /** A document of the present stage. */
  artifact: string;
  commands: { status: string; next: string; statusline?: string };
  prepare?(): void;
}

export type Runtime = "Bun" | "Node";

/** The points of Code Generation at which calls are timed, in the order in which work reaches them. */
export const POINTS = {
  planning: atStep("code-generation", "plan"),
  building: atStep("code-generation", "produce"),
  /** The plan has changed since its approval, which a relaxed policy admits. */
  edited: atStep("code-generation", "produce"),
  gate: atGate("code-generation"),
};
export type Point = keyof typeof POINTS;

let turns = 0;

/** One reply and one tool result, as Claude Code's transcript holds them. */
export function transcriptTurn(resultBytes = 1500): string {
  const usage = { input_tokens: 4, output_tokens: 180, cache_read_input_tokens: 41_000 };
  const id = `msg_${String(turns++).padStart(24, "0")}`;
  const reply = { type: "assistant", message: { id, role: "assistant", model: "claude-sonnet-4-5", usage } };
  const result = { type: "user", message: { content: [{ type: "tool_result", content: "x".repeat(resultBytes) }] } };
  return `${JSON.stringify(reply)}\n${JSON.stringify(result)}\n`;
}

export function newTranscript(root: string, sizeBytes = 100_000): string {
  const path = join(dirname(root), "transcript.jsonl");
  const turnBytes = Math.min(sizeBytes / 50, 100_000);
  writeFileSync(path, "");
  for (let written = 0; written < sizeBytes; written += turnBytes) appendFileSync(path, transcriptTurn(turnBytes));
  return path;
}

const shops: Shop[] = [];
process.on("exit", () => {
  for (const shop of shops) shop.remove();
});

/** Removed when the run ends. */
export async function newShop(options = {}): Promise<Shop> {
  const shop = await Shop.create({ files: TOY_FILES, ...options });
  shops.push(shop);
  return shop;
}

let compiled: string | undefined;

/** False where there is no Bun. */
export async function compileBinary(): Promise<boolean> {
  compiled = await compile(await newShop({ git: false }));
  return compiled !== undefined;
}

/** The launcher takes the binary whenever it finds one, so a site has it only while Bun is being timed. */
export function useRuntime(root: string, runtime: Runtime): void {
  rmSync(binaryDir(root), { recursive: true, force: true });
  if (runtime === "Bun") linkBinary(compiled, root);
}

/** One of our projects, which the scripted agent takes from point to point. */
export class OurSite {
  artifact = "";

  constructor(
    readonly shop: Shop,
    readonly transcript = newTranscript(shop.root),
    readonly content = (_path: string): string | undefined => undefined,
  ) {}

  async reach(point: Point): Promise<void> {
    const directive = await drive(this.shop, POINTS[point], { content: this.content });
    if (!POINTS[point](directive)) throw new Error(`The work never reached ${point}: ${JSON.stringify(directive)}`);
    this.artifact = directive.produces?.find((path) => path.endsWith(".md")) ?? this.artifact;
    if (point === "edited")
      appendFileSync(this.shop.path(`${dirname(this.artifact)}/code-generation-plan.md`), "\n- [ ] One more step\n");
  }

  on(runtime: Runtime): Site {
    const { root, env, session } = this.shop;
    const commands = { status: "aidlc/bin/aidlc status", next: "aidlc/bin/aidlc engine orchestrate next" };
    const { transcript, artifact } = this;
    return { root, env, session, transcript, artifact, commands, prepare: () => useRuntime(root, runtime) };
  }
}
