/** The plans that take a folder's write back, or make it again, in every notebook that it reached or in none. */
import { join, sep } from "node:path";
import { asRefusal, badArgument, NbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { readCopy } from "../../store/copies.ts";
import { MAX_WRITES } from "../../store/history/fates.ts";
import { type FolderWrite, writesTo } from "../../store/history/folder_journal.ts";
import { type FolderScope, pathBelow } from "../../store/paths.ts";
import { isPassingFailure } from "../../store/system_errors.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import type { Plan } from "../plan.ts";
import type { Reader } from "../reader.ts";
import { checkHistoryOn } from "../timeline/revisions.ts";
import { Timeline } from "../timeline/timeline.ts";
import type { Direction } from "../timeline/travel.ts";
import { inLockOrder, refuseExpectedRev } from "./folder_edit.ts";
import { planUndo, scriptLeftBehind, type TravelRequest } from "./undo.ts";

/** What a folder's write has become in one of its notebooks. */
interface NotebookOfWrite {
  /** As a reply names it. */
  readonly path: string;
  readonly real: string;
  /** The real path of the script that the write changed with it. */
  readonly script?: string | undefined;
  /** `dropped` is a step that the history no longer has, and `unwritten` one that a kill came before. */
  readonly state: "done" | "undone" | "abandoned" | "dropped" | "unwritten";
  /** It is the step that an undo, or a redo, of this notebook would take. */
  readonly isNext: boolean;
}

interface ChosenWrite {
  readonly batch: string;
  /** All that it was to reach. */
  readonly notebooks: readonly NotebookOfWrite[];
  /** Those in which there is something to do, whether or not it can be done. */
  readonly ahead: readonly NotebookOfWrite[];
}

export async function* planFolderUndo(reader: Reader, request: TravelRequest): AsyncGenerator<Plan> {
  checkHistoryOn(reader.call.settings);
  refuseExpectedRev(request);
  if (request.steps > 1) {
    throw badArgument("A folder's writes are taken back one at a time.", say`Leave ${argument("steps")} out.`);
  }
  const { batch, ahead } = await chooseAndLock(reader, request);
  const obstacles: string[] = [];
  for await (const { path, state, isNext } of reader.progress.over(ahead)) {
    if (!isNext) {
      obstacles.push(state === "dropped" ? `${path} (history_damaged)` : path);
      continue;
    }
    const one = reader.inPassing();
    const own = { ...request, path, batch };
    let plan: Plan;
    try {
      plan = await planUndo(one, own, await one.loadToWrite(own, { isQuiet: true }));
    } catch (error) {
      const refusal = asRefusal(error);
      if (refusal.code !== "changed_on_disk" && isPassingFailure(refusal)) throw refusal;
      obstacles.push(refusal.code === "changed_on_disk" ? path : `${path} (${refusal.code})`);
      continue;
    }
    if (obstacles.length === 0) yield plan;
  }
  if (obstacles.length === 0) return;
  throw new NbEditError(
    "changed_on_disk",
    `Cannot ${request.direction} the folder's write, as ${counted(obstacles.length, "notebook")} changed since: ` +
      `${listSome(obstacles, 20)}. Nothing was written.`,
    {
      remedy: obstacles.length < ahead.length
        ? say`For each of the other ${ahead.length - obstacles.length}, ${toolCall("undo_edit")} works by its own path.`
        : say`${toolCall("undo_edit")} with one notebook's path takes its own last write, or says why it cannot.`,
    },
  );
}

/** Another write to the folder may end while we wait for its locks, and is then the one to take. */
async function chooseAndLock(reader: Reader, request: TravelRequest): Promise<ChosenWrite> {
  let chosen = chooseWrite(reader, request);
  while (!request.dry_run) {
    const { batch, notebooks } = chosen;
    for (const path of notebooks.flatMap(({ real, script }) => script ? [real, script] : real)) {
      try {
        await reader.locks.take(reader.call.reach.resolve(path));
      } catch (error) {
        // A file that cannot be locked is refused later, for its own cause.
        if (isPassingFailure(asRefusal(error))) throw error;
      }
    }
    chosen = chooseWrite(reader, request);
    if (chosen.batch === batch) break;
    reader.locks.release();
  }
  return chosen;
}

/** The newest write that stands, or the oldest of those after it that were undone. */
function chooseWrite(reader: Reader, { path, direction }: TravelRequest): ChosenWrite {
  const scope = reader.call.reach.scopeOf(path);
  const folder = scope.real;
  let toRedo: ChosenWrite | undefined;
  for (const write of writesWithin(scope)) {
    const notebooks = notebooksOf(reader, scope, write, direction);
    const having = (...states: NotebookOfWrite["state"][]): NotebookOfWrite[] =>
      notebooks.filter(({ state, isNext }) => isNext || states.includes(state));
    const stands = notebooks.some(({ state }) => state === "done");
    if (direction === "undo") {
      const ahead = having("done", "dropped");
      if (ahead.length > 0) return { batch: write.batch, notebooks, ahead };
    } else if (having("undone").length > 0) {
      const ahead = having("undone", "abandoned", "dropped");
      const isLost = ahead.some(({ state }) => state === "abandoned" || state === "dropped");
      if (!isLost || !toRedo) toRedo = { batch: write.batch, notebooks, ahead };
    }
    if (stands) break;
  }
  if (toRedo) return toRedo;
  throw new NbEditError(
    `nothing_to_${direction}`,
    `Nothing to ${direction}: the history has no such write to the folder ${folder}.`,
    {
      remedy: "Give the folder just as that write had it, or one notebook's path.",
    },
  );
}

/** Newest first. A glob means those writes to its folder that reached a notebook which it matches. */
function* writesWithin({ shown, real, glob }: FolderScope): Generator<FolderWrite> {
  for (const write of writesTo(real)) {
    const outside = write.notebooks.filter(({ path }) => glob && !glob.matches(path.replaceAll(sep, "/")));
    if (outside.length === 0) yield write;
    else if (outside.length < write.notebooks.length) {
      throw badArgument(
        `A write to these notebooks also reached ${
          listSome(outside.map(({ path }) => path), 5)
        }, and is taken back whole.`,
        `Give the glob that it had, or the folder ${shown}.`,
      );
    }
  }
}

function notebooksOf(reader: Reader, scope: FolderScope, write: FolderWrite, direction: Direction): NotebookOfWrite[] {
  return inLockOrder(write.notebooks.map(({ path: way, rev }): NotebookOfWrite => {
    const [path, real] = [pathBelow(scope.shown, way), join(scope.real, way)];
    const { history } = new Timeline(reader.call, real);
    const step = history.steps.findLast((step) =>
      step.state !== "travel" && history.headerOf(step)?.batch?.endsWith(write.batch)
    );
    if (!step) {
      // A step that is older than the write shows that later writes have not pushed the write's own out.
      const hasOlder = history.headers.some(({ time }) => time !== undefined && Date.parse(time) < write.time);
      const wasWritten = write.isWhole || (history.done.length >= MAX_WRITES && !hasOlder) ||
        readCopy(real)?.digest.hex.startsWith(rev);
      return { path, real, state: wasWritten ? "dropped" : "unwritten", isNext: false };
    }
    const isUnfinished = history.interrupted !== undefined && history.lastEvent?.batch === write.batch &&
      !!unlessRefused(() =>
        scriptLeftBehind(reader, reader.inPassing().timelineOf(path, { isQuiet: true }), direction)
      );
    const isNext = isUnfinished || step === (direction === "undo" ? history.done : history.undone)[0];
    const script = history.headerOf(step)?.companion?.path;
    return { path, real, script, state: step.state as NotebookOfWrite["state"], isNext };
  }));
}
