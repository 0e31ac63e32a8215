/** The plan of an undo or a redo. */
import { Content } from "../../base/content.ts";
import { asRefusal, NbEditError, unlessRefused } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import { FileChange } from "../../store/file_change.ts";
import { applyDelta } from "../../store/history/delta.ts";
import { readStep } from "../../store/history/step_file.ts";
import type { StepFile } from "../../store/history/step_folder.ts";
import { readCopy } from "../../store/copies.ts";
import { DRY_RUN_REV } from "../notebook_file.ts";
import {
  type BeforeAndAfter,
  followingEdit,
  followingIfInStep,
  type PairPart,
  withScriptGiven,
} from "../pairs/follow.ts";
import type { NotebookPaths } from "../pairs/twins.ts";
import type { Plan } from "../plan.ts";
import type { Loaded, Reader } from "../reader.ts";
import { overwriteWarning } from "../timeline/overwrite.ts";
import { openIfNotebook, type Timeline } from "../timeline/timeline.ts";
import { damaged, type Destination, destinationOf, type Direction, endsOf } from "../timeline/travel.ts";
import { withWayBack } from "../timeline/wreck.ts";
import type { EditRequest } from "./edit.ts";
import { planNotebook } from "./notebook.ts";

const SIDES_MEANT = '"Ours" is the file as it was saved, and "theirs" the version that the history leads to.';

export interface TravelRequest extends EditRequest {
  readonly direction: Direction;
  /** The most writes to take. */
  readonly steps: number;
}

export async function planUndo(
  reader: Reader,
  request: TravelRequest,
  loaded: Loaded,
): Promise<Plan & { steps: number }> {
  const { file, timeline } = loaded;
  const { history } = timeline;
  const { direction, batch } = request;
  const unfinished = scriptLeftBehind(reader, timeline, direction);
  const steps = unfinished ? [] : (direction === "undo" ? history.done : history.undone).slice(0, request.steps);
  if (steps.length === 0 && !unfinished) throw nothingToTake(timeline, direction);

  const { content, isExact, notes } = checkedDestination(reader, timeline, steps, direction);
  for (const note of notes) reader.warn(`${note} ${SIDES_MEANT}`);
  const isIdle = content.equals(file.bytes);
  if (isIdle && !isExact) reader.warn("Someone else's save has left nothing of that write to change.");
  const before = unlessRefused(file.open);
  const sides = { before, after: isIdle ? before : openIfNotebook(content, DRY_RUN_REV) };
  const isRemoval = direction === "redo" && steps.some((step) => history.headerOf(step)?.isRemoval);
  const paths = { given: request.path, real: file.path };
  const plan = await planNotebook(reader, request, loaded, {
    ...sides,
    content: isIdle ? undefined : content,
    pair: unfinished
      ? await withScriptGiven(reader, paths, sides, unfinished)
      : await pairPartOf(reader, paths, timeline, { steps, direction, sides }),
    notes: { kind: direction, count: steps.length, batch, isRemoval: isRemoval || undefined },
    isRetraced: isExact,
    isEarlierVersion: isExact && direction === "undo",
    mustKeep: true,
  });
  return { ...plan, steps: unfinished ? history.lastEvent?.count ?? 1 : steps.length };
}

/** After an overwrite the user wants our edits back, and no more of them taken away. */
function checkedDestination(
  { call }: Reader,
  timeline: Timeline,
  steps: readonly StepFile[],
  direction: Direction,
): Destination {
  const first = steps[0] && timeline.history.headerOf(steps[0]);
  const remedy = first && endsOf(first, direction).from !== timeline.digest &&
    overwriteWarning(timeline, call.settings, { isAskedFor: true });
  if (remedy) {
    const finding =
      `Cannot ${direction}: ${timeline.path} was changed on disk by someone else since that edit. Nothing was written.`;
    throw new NbEditError("changed_on_disk", finding, { remedy });
  }
  try {
    return destinationOf(timeline, steps, direction);
  } catch (error) {
    throw withWayBack(asRefusal(error), timeline, call.settings);
  }
}

interface TravelRoute {
  readonly steps: readonly StepFile[];
  readonly direction: Direction;
  readonly sides: BeforeAndAfter;
}

/** The script gets its very bytes back if nobody has touched it. Otherwise it follows, as it does any edit. */
async function pairPartOf(
  reader: Reader,
  paths: NotebookPaths,
  timeline: Timeline,
  route: TravelRoute,
): Promise<PairPart> {
  const { before, after } = route.sides;
  const script = retracedScript(reader, timeline, route);
  // Only edits of cells have a trail. A script that was first written after them holds their work, and has to follow.
  const headers = route.steps.map((step) => timeline.history.headerOf(step)!);
  if (before !== after && headers.every(({ trail, wasPaired }) => trail && !wasPaired)) {
    return await followingIfInStep(reader, paths, route.sides);
  }
  if (script !== "changed") return await withScriptGiven(reader, paths, route.sides, script);
  if (before && after && before !== after) return await followingEdit(reader, paths, { before, after });
  throw new NbEditError(
    "pair_changed",
    `Cannot ${route.direction}: the script of ${timeline.path} was changed since that edit. Nothing was written.`,
    { remedy: say`Run ${toolCall("repair_notebook", { pair: "script" })} to take that change, then edit.` },
  );
}

/** `undefined` if the script stays as it is, and "changed" if the steps do not lead on from what it holds. */
function retracedScript(
  reader: Reader,
  timeline: Timeline,
  { steps, direction }: TravelRoute,
): FileChange | "changed" | undefined {
  let script: FileChange | undefined;
  for (const step of steps) {
    const { companion, path = timeline.path } = timeline.history.headerOf(step)!;
    if (!companion) continue;
    if (path !== timeline.path || (script && script.path !== companion.path)) return "changed";
    const old = script?.old ?? readCopy(reader.call.reach.resolve(companion.path));
    if (!old) return "changed";
    const { from, to } = endsOf(companion, direction);
    const digest = (script ?? old).digest.hex;
    // A kill between the two swaps leaves the script where this step is to take it.
    if (digest === to) continue;
    if (digest !== from) return "changed";
    const delta = readStep(step.path)?.companion?.[direction === "undo" ? "backward" : "forward"];
    script = delta && FileChange.replacing(old, applyDelta(script?.content ?? Content.of(old.bytes), delta));
    if (script?.digest.hex !== to) throw damaged(timeline);
  }
  return script?.isIdle ? undefined : script;
}

/** The rest of an undo or a redo that was killed between the notebook and its script. */
export function scriptLeftBehind(reader: Reader, timeline: Timeline, direction: Direction): FileChange | undefined {
  const { interrupted, lastEvent } = timeline.history;
  if (!interrupted || lastEvent?.kind !== direction || lastEvent.after !== timeline.digest) return undefined;
  const script = retracedScript(reader, timeline, { steps: [interrupted], direction: "redo", sides: {} });
  return script === "changed" ? undefined : script;
}

function nothingToTake({ path }: Timeline, direction: Direction): NbEditError {
  return new NbEditError(
    `nothing_to_${direction}`,
    `Nothing to ${direction}: the history has no ${direction === "redo" ? "undone " : ""}edit of ${path}. ` +
      "It holds only nb-edit's own last writes; make any other change by editing.",
  );
}
