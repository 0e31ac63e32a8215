/** What a write of a notebook does to its pair. The notebook is written first and the script last, as Jupyter needs. */
import { dirname, join, relative } from "node:path";
import { Content } from "../base/content.ts";
import { asRefusal } from "../base/error.ts";
import { encode } from "../json/bytes.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import type { Loss } from "../formats/percent/blocks.ts";
import { styleFor } from "../formats/percent/script.ts";
import { followEdit, isShown } from "../formats/percent/sides.ts";
import { replaceFile } from "../store/commit.ts";
import { attempt } from "../store/files.ts";
import type { Journey, Replacement } from "../store/history.ts";
import { withLock } from "../store/lock.ts";
import { inTermsOf } from "../store/shared_bytes.ts";
import { Snapshot } from "../store/snapshot.ts";
import type { WriteRequest } from "./workspace.ts";
import type { NotebookFile, Rewrite } from "./workspace.ts";
import { HOW_TO_SETTLE, type KeptScript, Pair } from "./pair.ts";
import { openIfNotebook } from "./past.ts";
import type { Reader } from "./reading.ts";

const MOST_LOSSES_TOLD = 3;

/** The script's part in a write, worked out but not done. */
export interface PairStep {
  /** For the reply: the script, if it changes. */
  readonly fields: { readonly paired?: string };
  /** For the history. */
  readonly companion?: Replacement;
  /** To be called once the notebook is on disk. */
  readonly finish: () => Promise<void>;
}

export const NO_PAIR: PairStep = { fields: {}, finish: () => Promise.resolve() };

/** Throws `pair_changed` if the edit would change a script that disagrees with the notebook. */
export async function pairStep(reader: Reader, args: WriteRequest, path: string, edit: Rewrite): Promise<PairStep> {
  const { before, after } = edit;
  const pair = await Pair.of(reader, path, after);
  if (!pair) return NO_PAIR;
  if (after === before) {
    pair.warnOfState(before);
    return NO_PAIR;
  }
  const { kept } = pair;
  const isLeftBehind = leavesBehind(pair, before, after);
  if (!kept) {
    if (isLeftBehind) return NO_PAIR;
    pair.warnOfState(after);
    return untouched(pair);
  }

  const following = await followEdit(kept.script, before, after);
  if (following.kind === "differs") {
    if (following.isAffected && edit.pair !== "mend") throw pair.refusal(following.index);
    pair.warnOfDifference(following.index);
  }
  if (following.kind !== "follows") return untouched(pair);
  warnOfLosses(reader, following.losses);
  const content = scriptContent(kept, following.text);
  return content ? replacing(reader, args, path, [{ old: kept.snapshot, content }]) : untouched(pair);
}

/** The step for a notebook that is made beside a script, which must not lose to it. */
export async function creationStep(reader: Reader, path: string, notebook: Notebook): Promise<PairStep> {
  const pair = await Pair.of(reader, path, notebook);
  pair?.warnOfState(notebook);
  return pair ? untouched(pair) : NO_PAIR;
}

/** The step of an undo or a redo, for which the history says what becomes of the script. */
export async function travelStep(
  reader: Reader,
  args: WriteRequest,
  file: NotebookFile,
  { content, companions }: Pick<Journey, "content" | "companions">,
): Promise<PairStep> {
  const replaced = companions.filter(({ old, content }) => !content.equals(old.bytes));
  const step = replaced.length > 0 ? replacing(reader, args, file.path, replaced) : undefined;
  const before = openIfNotebook(file.open);
  const pair = await Pair.of(reader, file.path, before ?? Notebook.empty());
  if (!pair) return step ?? NO_PAIR;
  const after = openIfNotebook(() => Notebook.open(content.joined(), ""));
  const isLeftBehind = before !== undefined && after !== undefined && leavesBehind(pair, before, after);
  if (step || (isLeftBehind && !pair.kept)) return step ?? NO_PAIR;
  if (after) pair.warnOfState(after);
  return untouched(pair);
}

/** Whether the edit is missing from a file that we cannot write, and warns if so. */
function leavesBehind(pair: Pair, before: Notebook, after: Notebook): boolean {
  const other = pair.members.find((member) => member !== pair.kept);
  // Any format shows about as much as a percent script does.
  const isLeftBehind = other !== undefined && isShown(before, after, styleFor({ ...other.around, extension: ".py" }));
  if (isLeftBehind) pair.warnOfOthers();
  return isLeftBehind;
}

function untouched(pair: Pair): PairStep {
  return { fields: {}, finish: () => Promise.resolve(pair.keepOrder()) };
}

function replacing(
  reader: Reader,
  args: WriteRequest,
  notebookPath: string,
  scripts: readonly Replacement[],
): PairStep {
  // It is better to refuse now than to leave the two apart.
  for (const { old } of scripts) checkWritable(reader, old);
  const finish = async (): Promise<void> => {
    for (const script of scripts) {
      try {
        await replaceScript(reader, script, { backup: false });
      } catch (error) {
        const { finding } = asRefusal(error);
        reader.warn(["The notebook is saved, but its paired script is not. ", finding, " ", HOW_TO_SETTLE]);
      }
    }
  };
  const companion = scripts[0]!;
  return { fields: { paired: nameBeside(reader, args.path, notebookPath, companion.old.path) }, companion, finish };
}

export function checkWritable({ call }: Reader, { path, bytes, digest }: Snapshot): void {
  Snapshot.read(call.reach.resolve(path), { toWrite: true, likely: { content: Content.of(bytes), digest } });
}

/** The script's path in the manner of `given`, the notebook's, so that it works in the next call. */
export function nameBeside({ call }: Reader, given: string, notebookPath: string, scriptPath: string): string {
  const name = join(dirname(given), relative(dirname(notebookPath), scriptPath));
  let real: string | undefined;
  attempt(() => real = call.reach.resolve(name));
  return real === scriptPath ? name : scriptPath;
}

/** The caller holds the notebook's lock. Nobody who holds a script's waits for another. */
export async function replaceScript(
  reader: Reader,
  { old, content }: Replacement,
  { backup }: { readonly backup: boolean },
): Promise<void> {
  const { warning } = await withLock(old.path, () => replaceFile(old, content, { backup }));
  if (warning) reader.warn(warning);
}

/** `undefined` if the script has this text already. */
export function scriptContent({ snapshot }: KeptScript, text: string): Content | undefined {
  const content = inTermsOf(snapshot.bytes, encode(text));
  return content.equals(snapshot.bytes) ? undefined : content;
}

export function warnOfLosses(reader: Reader, losses: readonly Loss[]): void {
  for (const { index, reason } of losses.slice(0, MOST_LOSSES_TOLD)) {
    reader.warn(`Cell ${index} will not come back from the paired script as it is: ${reason}.`);
  }
  if (losses.length > MOST_LOSSES_TOLD) {
    reader.warn(`Nor will ${losses.length - MOST_LOSSES_TOLD} more of the new sources.`);
  }
}
