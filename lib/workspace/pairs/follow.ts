/** What a write of a notebook does to its pair. */
import { dirname, join, relative } from "node:path";
import { asRefusal, unlessRefused } from "../../base/error.ts";
import type { Loss } from "../../formats/format.ts";
import { isShownInText } from "../../formats/table.ts";
import { encode } from "../../json/bytes.ts";
import { haveSameText } from "../../notebook/model/cell.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { FileChange } from "../../store/file_change.ts";
import { inTermsOf } from "../../store/history/shared_bytes.ts";
import type { Reader } from "../reader.ts";
import type { Rewrite } from "../workspace.ts";
import type { PairOrder } from "./order.ts";
import { Pair, syncFirst } from "./pair.ts";
import type { NotebookPaths } from "./twins.ts";

const MOST_LOSSES_TOLD = 3;

/** The pair's part in a plan. */
export interface PairPart {
  readonly script?: FileChange;
  readonly order?: PairOrder;
  /** The script holds something that the notebook does not, and is replaced all the same. */
  readonly discardsWork?: boolean;
}

/** Either side is `undefined` if it is no notebook, as before a repair. */
export type BeforeAndAfter = Partial<Pick<Rewrite, "before" | "after">>;

/** Throws `pair_changed` if the edit would change a script that disagrees with the notebook, or outdate newer work. */
export async function followingEdit(reader: Reader, paths: NotebookPaths, edit: Rewrite): Promise<PairPart> {
  const { before, after } = edit;
  const pair = await Pair.of(reader, paths, after);
  if (!pair) return {};
  if (after === before) {
    pair.warnOfState(before);
    return {};
  }
  const { kept, othersAhead: [ahead] } = pair;
  if (ahead && edit.pair !== "mend" && !haveSameSources(before, after)) throw syncFirst(ahead);
  const isLeftBehind = leavesBehind(pair, before, after);
  if (!kept) {
    if (isLeftBehind && !ahead) return {};
    pair.warnOfState(after);
    return { order: pair.order() };
  }

  const following = await kept.script.followEdit(before, after);
  if (following.kind === "differs") {
    if (following.isAffected && edit.pair !== "mend") throw pair.refusal(following.index);
    pair.warnOfDifference(following.index);
  }
  if (following.kind !== "follows") return { order: pair.order() };
  warnOfLosses(reader, following.losses);
  const script = FileChange.replacing(kept.snapshot, inTermsOf(kept.snapshot.bytes, encode(following.text)));
  return script.isIdle ? { order: pair.order() } : changingScript(pair.path, script, pair);
}

/** A script that agrees with the notebook follows it. Any other stays, since it may hold what the notebook is to become. */
export async function followingIfInStep(
  reader: Reader,
  paths: NotebookPaths,
  versions: BeforeAndAfter,
): Promise<PairPart> {
  const { before, after } = versions;
  try {
    if (before && after) return await followingEdit(reader, paths, { before, after });
  } catch (error) {
    if (asRefusal(error).code !== "pair_changed") throw error;
  }
  return await withScriptGiven(reader, paths, versions);
}

/** For a write that brings its own change of the script, as an undo does, or leaves the script as it is. */
export async function withScriptGiven(
  reader: Reader,
  paths: NotebookPaths,
  { before, after }: BeforeAndAfter,
  script?: FileChange,
): Promise<PairPart> {
  const pair = await Pair.of(reader, paths, before ?? after ?? Notebook.empty());
  const isLeftBehind = pair && before && after && leavesBehind(pair, before, after);
  if (script) return changingScript(paths.real, script, pair);
  if (!pair || (isLeftBehind && !pair.kept && pair.othersAhead.length === 0)) return {};
  if (after) pair.warnOfState(after);
  return { order: pair.order() };
}

/** Jupyter needs the script to be newer than the notebook, and a twin that was ahead of both stays so. */
export function changingScript(notebook: string, script: FileChange, pair?: Pair): PairPart {
  const ahead = (pair?.othersAhead ?? []).map(({ path }) => ({ path, isNewer: true, isAhead: true }));
  return { script, order: { notebook, notebookTime: 0, twins: [{ path: script.path, isNewer: true }, ...ahead] } };
}

function haveSameSources({ cells: old }: Notebook, { cells }: Notebook): boolean {
  return old.length === cells.length && cells.indices().every((index) => haveSameText(old.at(index), cells.at(index)));
}

/** Whether the edit is missing from a file that we cannot write, and warns if so. */
function leavesBehind(pair: Pair, before: Notebook, after: Notebook): boolean {
  const other = pair.members.find((member) => member !== pair.kept);
  const isLeftBehind = other !== undefined && isShownInText(before, after, other.around);
  if (isLeftBehind) pair.warnOfOthers();
  return isLeftBehind;
}

/** The script's path in the manner of `given`, the notebook's, so that it works in the next call. */
export function nameBeside({ call }: Reader, given: string, notebookPath: string, scriptPath: string): string {
  const names = [notebookPath, call.reach.unresolved(given)]
    .map((start) => join(dirname(given), relative(dirname(start), scriptPath)));
  return names.find((name) => unlessRefused(() => call.reach.resolve(name)) === scriptPath) ?? scriptPath;
}

export function warnOfLosses(reader: Reader, losses: readonly Loss[]): void {
  for (const { index, reason } of losses.slice(0, MOST_LOSSES_TOLD)) {
    reader.warn(`Cell ${index} will not come back from the paired script as it is: ${reason}.`);
  }
  if (losses.length > MOST_LOSSES_TOLD) {
    reader.warn(`Nor will ${losses.length - MOST_LOSSES_TOLD} more of the new sources.`);
  }
}
