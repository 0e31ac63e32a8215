/** What a write of a notebook does to its pair. */
import { dirname, join, relative } from "node:path";
import { asRefusal, unlessRefused } from "../../base/error.ts";
import type { Loss } from "../../formats/percent/blocks.ts";
import { styleFor } from "../../formats/percent/script.ts";
import { followEdit, isShown } from "../../formats/percent/sides.ts";
import { encode } from "../../json/bytes.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { FileChange } from "../../store/file_change.ts";
import { inTermsOf } from "../../store/history/shared_bytes.ts";
import type { Reader } from "../reader.ts";
import type { Rewrite } from "../workspace.ts";
import type { PairOrder } from "./order.ts";
import { Pair } from "./pair.ts";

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

/** Throws `pair_changed` if the edit would change a script that disagrees with the notebook. */
export async function followingEdit(reader: Reader, path: string, edit: Rewrite): Promise<PairPart> {
  const { before, after } = edit;
  const pair = await Pair.of(reader, path, after);
  if (!pair) return {};
  if (after === before) {
    pair.warnOfState(before);
    return {};
  }
  const { kept } = pair;
  const isLeftBehind = leavesBehind(pair, before, after);
  if (!kept) {
    if (isLeftBehind) return {};
    pair.warnOfState(after);
    return { order: pair.order() };
  }

  const following = await followEdit(kept.script, before, after);
  if (following.kind === "differs") {
    if (following.isAffected && edit.pair !== "mend") throw pair.refusal(following.index);
    pair.warnOfDifference(following.index);
  }
  if (following.kind !== "follows") return { order: pair.order() };
  warnOfLosses(reader, following.losses);
  const script = FileChange.replacing(kept.snapshot, inTermsOf(kept.snapshot.bytes, encode(following.text)));
  return script.isIdle ? { order: pair.order() } : changingScript(path, script);
}

/** A script that agrees with the file follows it. Any other stays, since it may well be what the file is to become. */
export async function followingIfInStep(reader: Reader, path: string, versions: BeforeAndAfter): Promise<PairPart> {
  const { before, after } = versions;
  try {
    if (before && after) return await followingEdit(reader, path, { before, after });
  } catch (error) {
    if (asRefusal(error).code !== "pair_changed") throw error;
  }
  return await withScriptGiven(reader, path, versions);
}

/** For a write that brings its own change of the script, as an undo does, or leaves the script as it is. */
export async function withScriptGiven(
  reader: Reader,
  path: string,
  { before, after }: BeforeAndAfter,
  script?: FileChange,
): Promise<PairPart> {
  const pair = await Pair.of(reader, path, before ?? after ?? Notebook.empty());
  const isLeftBehind = pair && before && after && leavesBehind(pair, before, after);
  if (script) return changingScript(path, script);
  if (!pair || (isLeftBehind && !pair.kept)) return {};
  if (after) pair.warnOfState(after);
  return { order: pair.order() };
}

/** Jupyter needs the script to be the newer file. */
export function changingScript(notebook: string, script: FileChange): PairPart {
  return { script, order: { notebook, notebookTime: 0, twins: [{ path: script.path, isNewer: true }] } };
}

/** Whether the edit is missing from a file that we cannot write, and warns if so. */
function leavesBehind(pair: Pair, before: Notebook, after: Notebook): boolean {
  const other = pair.members.find((member) => member !== pair.kept);
  // Any format shows about as much as a percent script does.
  const isLeftBehind = other !== undefined && isShown(before, after, styleFor({ ...other.around, extension: ".py" }));
  if (isLeftBehind) pair.warnOfOthers();
  return isLeftBehind;
}

/** The script's path in the manner of `given`, the notebook's, so that it works in the next call. */
export function nameBeside({ call }: Reader, given: string, notebookPath: string, scriptPath: string): string {
  const name = join(dirname(given), relative(dirname(notebookPath), scriptPath));
  return unlessRefused(() => call.reach.resolve(name)) === scriptPath ? name : scriptPath;
}

export function warnOfLosses(reader: Reader, losses: readonly Loss[]): void {
  for (const { index, reason } of losses.slice(0, MOST_LOSSES_TOLD)) {
    reader.warn(`Cell ${index} will not come back from the paired script as it is: ${reason}.`);
  }
  if (losses.length > MOST_LOSSES_TOLD) {
    reader.warn(`Nor will ${losses.length - MOST_LOSSES_TOLD} more of the new sources.`);
  }
}
