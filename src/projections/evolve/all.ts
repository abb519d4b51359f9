import { Immer } from "immer";
import type { Event } from "../../events/vocabulary.ts";
import { initialState, type State } from "../state.ts";
import { constructionEvolvers } from "./construction.ts";
import type { Evolvers } from "./evolver.ts";
import { guardEvolvers } from "./guard.ts";
import { importEvolvers } from "./import.ts";
import { learningEvolvers } from "./learning.ts";
import { questionEvolvers } from "./question.ts";
import { settingEvolvers } from "./settings.ts";
import { stageEvolvers } from "./stage.ts";
import { workflowEvolvers } from "./workflow.ts";

type Evolver = (state: State, data: unknown, event: Event) => void;

const EVOLVERS: Evolvers = {
  ...workflowEvolvers,
  ...stageEvolvers,
  ...questionEvolvers,
  ...settingEvolvers,
  ...guardEvolvers,
  ...importEvolvers,
  ...learningEvolvers,
  ...constructionEvolvers,
};

// Freezing would walk the whole state on every hook call.
const immer = new Immer({ autoFreeze: false });

export const evolveAll = (state: State | undefined, events: Event[]): State =>
  immer.produce(state ?? initialState(), (draft) => {
    for (const event of events) {
      const evolver = EVOLVERS[event.type as keyof Evolvers] as Evolver | undefined;
      evolver?.(draft, event.data, event);
    }
  });
