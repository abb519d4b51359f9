import type { MemoryLayer, Phase } from "./vocabulary.ts";

// Where things live in a project. Every path is relative to its root and uses forward slashes.

export const WORKSPACE_DIR = "aidlc";
export const CORE_DIR = "aidlc/core";
export const BIN_DIR = "aidlc/bin";
export const SPACES_DIR = "aidlc/spaces";
/** Git-ignored state of one checkout: the lock, sessions and caches. */
export const RUNTIME_DIR = "aidlc/.aidlc-sessions";
/** Git-ignored checkouts of units that are built side by side. Hidden, because most build tools then pass it over. */
export const WORKTREES_DIR = "aidlc/.worktrees";
export const DEFAULT_SPACE = "default";
export const PROJECT_SETTINGS = "aidlc.settings.json";
export const LOCAL_SETTINGS = "aidlc.settings.local.json";

/** How every printed command starts. It needs nothing on the PATH but Node. */
export const AIDLC = `${BIN_DIR}/aidlc`;

export const spaceDir = (space: string) => `${SPACES_DIR}/${space}`;
export const intentsDir = (space: string) => `${spaceDir(space)}/intents`;
export const registryFile = (space: string) => `${intentsDir(space)}/intents.json`;
export const memoryDir = (space: string) => `${spaceDir(space)}/memory`;
export const memoryFile = (space: string, layer: MemoryLayer) => `${memoryDir(space)}/${layer}.md`;
export const recordDir = (space: string, name: string) => `${intentsDir(space)}/${name}`;

/** `home` is a record or a space. */
export const ledgerDir = (home: string) => `${home}/ledger`;
/** Git-ignored files derived from one ledger. */
export const derivedDir = (home: string) => `${home}/.aidlc-engine`;

/** Upstream's own files, as they were when they were imported. */
export const originalsDir = (home: string) => `${home}/upstream`;

/** Where one piece of work keeps its documents. */
export interface Home {
  space: string;
  record: string;
  /** The name under which the space keeps what is known of this code base. */
  repo: string;
}

/** The random end of an intent's id, which keeps two intents' worktrees and claims apart. */
export const shortId = (intentId: string) => intentId.slice(-8).toLowerCase();
export const claimBranch = (intentId: string, unit: string) => `claim/${shortId(intentId)}/${unit}`;

type StageName = { slug: string; phase: Phase };

export const unitDir = (record: string, unit: string) => `${record}/construction/${unit}`;

export const stageDir = ({ record }: Pick<Home, "record">, stage: StageName, unit?: string) =>
  unit ? `${unitDir(record, unit)}/${stage.slug}` : `${record}/${stage.phase}/${stage.slug}`;

/** The artifact that declares the units of work. */
export const UNITS_ARTIFACT = "unit-of-work-dependency";

const ARTIFACT_FILES: Record<string, string> = {
  traceability: "traceability.json",
  "build-test-results": "test-results.md",
  "load-test-results": "test-results.md",
};

export function artifactPath(home: Home, stage: StageName, artifact: string, unit?: string): string {
  const shared = stage.slug === "reverse-engineering";
  const dir = shared ? `${spaceDir(home.space)}/codekb/${home.repo}` : stageDir(home, stage, unit);
  return `${dir}/${ARTIFACT_FILES[artifact] ?? `${artifact}.md`}`;
}

export const isWithin = (dir: string, path: string) => path === dir || path.startsWith(`${dir}/`);

export const PROJECTION_NOTICE = "<!-- Written from the ledger. Edits here are set aside, not obeyed. -->";
