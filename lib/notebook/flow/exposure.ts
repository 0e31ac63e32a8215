/** Which of a cell's statements and settings show in its outputs. */
import { type Shown, STATES } from "../../python/effects.ts";
import type { SavedOutputs } from "./saved_outputs.ts";
import { type CellRun, LIBRARIES, type TracedStatement } from "./steps.ts";

export type Certainty = "sure" | "maybe";

/** Tells for each statement of the cell how surely its outputs change when that runs otherwise. */
export function exposureIn(
  { steps }: CellRun,
  saved: () => SavedOutputs,
): (step: TracedStatement) => Certainty | undefined {
  const isShown = (what: Shown): boolean => steps.some(({ shows }) => shows.includes(what));
  const isMute = !steps.some(showsSomething);
  let isUnexplained: boolean | undefined;
  return (step) => {
    // Outputs that no statement accounts for may come from any, and so may an error.
    if (isMute || showsSomething(step) || saved().hasError) return "sure";
    isUnexplained ??= (saved().hasPrint && !isShown("text")) || (saved().hasFigure && !isShown("figure"));
    return isUnexplained && step.shows.length > 0 ? "maybe" : undefined;
  };
}

/** Whether the cell shows the kind of thing that this display setting is for. */
export function obeys(setting: string, { steps }: CellRun, saved: SavedOutputs): boolean {
  const draws = steps.some(({ shows }) => shows.includes("figure"));
  if (setting === STATES.figures) return draws || saved.hasFigure;
  const [isSeen, library] = setting === STATES.tables
    ? [saved.hasTable, LIBRARIES.pandas]
    : [saved.hasArray, LIBRARIES.numpy];
  const mayPrintOne = ({ shows, libraries }: TracedStatement): boolean =>
    (libraries & library) !== 0 && (shows.includes("text") || (!draws && shows.includes("anything")));
  const isOtherKind = saved.isPlain || saved.hasTable || saved.hasArray;
  return isSeen || ((saved.hasPrint || !isOtherKind) && steps.some(mayPrintOne));
}

function showsSomething({ shows }: TracedStatement): boolean {
  return shows.some((what) => what !== "nothing");
}
