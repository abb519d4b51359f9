export const PHASES = ["initialization", "ideation", "inception", "construction", "operation"] as const;
export type Phase = (typeof PHASES)[number];

/** Ordered from least to most, like every list of levels here. */
export const DEPTHS = ["Minimal", "Standard", "Comprehensive"] as const;
export type Depth = (typeof DEPTHS)[number];

export const REVIEW_CLASSES = ["none", "advisory", "adversarial"] as const;
export type ReviewClass = (typeof REVIEW_CLASSES)[number];

export const GUARD_POLICIES = ["off", "relaxed", "strict"] as const;
export type GuardPolicy = (typeof GUARD_POLICIES)[number];

export const TOGGLES = ["off", "on"] as const;
export type Toggle = (typeof TOGGLES)[number];

export const TIERS = ["templated", "balanced", "judgment"] as const;
export type Tier = (typeof TIERS)[number];

export const CEREMONIES = ["sensors", "learnings", "summary-confirmation"] as const;
export type Ceremony = (typeof CEREMONIES)[number];

export const SWITCHABLE_FENCES = ["plan-approval", "review-freeze", "state-transition", "reviewer-scope"] as const;
export type SwitchableFence = (typeof SWITCHABLE_FENCES)[number];
export const FENCES = [...SWITCHABLE_FENCES, "human-presence"] as const;
export type Fence = (typeof FENCES)[number];

export const MODES = ["inline", "subagent", "pipeline", "mob"] as const;
export type Mode = (typeof MODES)[number];

export const UNIT_KINDS = ["service", "spec", "ui", "packaging", "library"] as const;
export type UnitKind = (typeof UNIT_KINDS)[number];

export const PROJECT_TYPES = ["Greenfield", "Brownfield"] as const;
export type ProjectType = (typeof PROJECT_TYPES)[number];

/** Widest first. */
export const MEMORY_LAYERS = ["org", "team", "project"] as const;
export type MemoryLayer = (typeof MEMORY_LAYERS)[number];

export const HARNESS_NAMES = ["claude", "codex", "copilot", "opencode", "cursor", "kiro", "kiro-ide"] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

/** Stands for the type of a free-form note in upstream's audit, which has none. */
export const NOTE = "NOTE";
