import { UNPRINTABLE } from "../method/characters.ts";
import type { SwitchableFence } from "../method/vocabulary.ts";
import type { Finding } from "./finding.ts";
import { ruleNamed } from "./rules.ts";

export interface Hold {
  outcome: "hold";
  finding: Finding;
  remedy: string;
}

export interface StandAside {
  outcome: "stand-aside";
  finding: Finding;
  fence: SwitchableFence;
  /** The label of the setting that lowered the fence. */
  loweredBy: string;
}

/** What comes of a finding. A call with none passes. */
export type Ruling = Hold | StandAside;

export const isHold = (ruling: Ruling): ruling is Hold => ruling.outcome === "hold";

export const holdOn = (finding: Finding): Hold => ({
  outcome: "hold",
  finding,
  remedy: finding.remedy ?? ruleNamed(finding.rule).remedy ?? "",
});

/** File names come from the model, and these lines reach a terminal. */
export const printable = (text: string) => text.replace(UNPRINTABLE, "\uFFFD");

export const reasonOf = ({ rule, what }: Finding) => printable(ruleNamed(rule).reason(what));

/** For the model. */
export const holdText = ({ finding, remedy }: Hold) =>
  `AI-DLC refused this (${ruleNamed(finding.rule).guard}: ${finding.rule}). ${reasonOf(finding)} ${remedy}`;

/** For the person. */
export const standAsideLine = ({ finding, fence, loweredBy }: StandAside) =>
  `The ${fence} check is off (${loweredBy}), so this goes ahead and is recorded: ${reasonOf(finding)}`;
