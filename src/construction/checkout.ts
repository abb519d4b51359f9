import { gitDirAbove } from "../ledger/open-segment.ts";
import { claimBranch } from "../method/layout.ts";
import type { State } from "../projections/state.ts";
import { readText, under } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";

/** Read from git's own file, because every hook call asks. */
export function branchOf({ root }: Project): string | undefined {
  const gitDir = gitDirAbove(root);
  return gitDir && /^ref: refs\/heads\/(.+)$/m.exec(readText(under(gitDir, "HEAD")) ?? "")?.[1];
}

/** A checkout has claimed the unit whose claim branch it is on. Nothing else is stored, so nothing can go stale. */
export function inCheckout(project: Project, state: State): State {
  const prefix = claimBranch(state.id, "");
  const branch = state.units.length > 0 ? branchOf(project) : undefined;
  const unit = branch?.startsWith(prefix) ? branch.slice(prefix.length) : undefined;
  return state.units.some(({ name }) => name === unit) ? { ...state, claimed: unit } : state;
}
