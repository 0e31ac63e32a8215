/** A notebook's jupytext pair as it is on disk. */
import { NbEditError } from "../../base/error.ts";
import { shellCommand } from "../../base/shell.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import type { KeptText } from "../../formats/format.ts";
import { languageOfExtension } from "../../formats/languages.ts";
import { formatOf, textSourceOf, writerFor } from "../../formats/table.ts";
import { lstatIfPresent, timeOf } from "../../store/files.ts";
import { finishKilledWrite } from "../../store/lock.ts";
import { isNotebookName } from "../../store/paths.ts";
import { Snapshot } from "../../store/snapshot.ts";
import { explain, isPassingFailure } from "../../store/system_errors.ts";
import { formatSize } from "../../text/excerpts.ts";
import { type PairOrder, SAME_SAVE_MS } from "./order.ts";
import { type NotebookPaths, type Twin, twinsOf } from "./twins.ts";
import type { Reader } from "../reader.ts";

const LARGEST_SCRIPT = 64 * 2 ** 20;

/** One text file of a pair. `path` is the real one, if it is within reach. */
export type Member =
  & Twin
  & (
    /** A percent script, which edits keep in step. A pair has at most one. */
    | { readonly state: "kept"; readonly snapshot: Snapshot; readonly script: KeptText }
    | { readonly state: "missing" }
    /** In a format that nb-edit does not write. */
    | { readonly state: "foreign" }
    | { readonly state: "unreadable"; readonly cause: NbEditError }
    | { readonly state: "outside" }
  );

export type KeptScript = Extract<Member, { state: "kept" }>;

export const HOW_TO_COMPARE = "jupytext --diff --diff-format md NOTEBOOK OTHER";

const HOW_TO_SETTLE: Words = say`Name the side that wins: ${toolCall("repair_notebook", { pair: "script" })} or ${
  argument("pair", "notebook")
}. ${argument("dry_run")} shows what the other would lose, and ${toolCall("undo_edit")} brings that back.`;

export class Pair {
  readonly kept: KeptScript | undefined;
  /** When each file was last written, as it was before this call. A notebook that is not there yet is the oldest. */
  readonly #notebookTime: number;
  readonly #times = new Map<string, number>();

  private constructor(readonly reader: Reader, readonly path: string, readonly members: readonly Member[]) {
    this.kept = members.find((member) => member.state === "kept");
    this.#notebookTime = timeOf(path) ?? -Infinity;
    for (const { path, state } of members) {
      const time = state === "outside" ? undefined : timeOf(path);
      if (time !== undefined) this.#times.set(path, time);
    }
  }

  /** The pair of the notebook, by its metadata or a config; `undefined` if it has none. */
  static async of(reader: Reader, paths: NotebookPaths, notebook: Notebook): Promise<Pair | undefined> {
    const members: Member[] = [];
    for (const twin of await twinsOf(reader, paths, notebook.metadata)) {
      const member = await load(reader, twin);
      const isSecond = member.state === "kept" && members.some(({ state }) => state === "kept");
      members.push(isSecond ? { ...member, state: "foreign" } : member);
    }
    return members.length > 0 ? new Pair(reader, paths.real, members) : undefined;
  }

  /** Says what anyone who goes by the notebook's content should know. */
  warnOfState(notebook: Notebook): void {
    const index = this.kept?.script.firstDifference(notebook);
    if (index !== undefined) this.warnOfDifference(index);
    for (const member of this.members) {
      if (member.state === "unreadable" || member.state === "outside") this.reader.warn(whyNotKept(member));
    }
  }

  warnOfDifference(index: number | undefined): void {
    this.reader.warn([this.#difference(index), " ", HOW_TO_SETTLE]);
  }

  refusal(index: number | undefined): NbEditError {
    return new NbEditError("pair_changed", `${this.#difference(index)} Nothing was written.`, {
      remedy: HOW_TO_SETTLE,
    });
  }

  /** The files that are not kept in step and were saved after the notebook, so that they may hold newer work. */
  get othersAhead(): Member[] {
    return this.members.filter((member) =>
      member !== this.kept && (this.#times.get(member.path) ?? -Infinity) > this.#notebookTime + SAME_SAVE_MS
    );
  }

  /** Says which files a write leaves behind, and how to catch up without losing either side. */
  warnOfOthers(): void {
    for (const member of this.members) {
      if (member.state === "missing") {
        const finding = `jupytext pairs this notebook with ${member.path}, which is not there to keep in sync. `;
        this.reader.warn([finding, howToWrite(member)]);
      } else if (member.state !== "kept") {
        this.reader.warn([
          whyNotKept(member),
          " It lacks this edit, and may hold changes of its own. A sync keeps only one side, so first compare the two " +
          `with ${HOW_TO_COMPARE}, and make the same change in both.`,
        ]);
      }
    }
  }

  /** jupytext takes the newer file, so a write of the notebook alone must not change which that is. */
  order({ isScriptAhead = false } = {}): PairOrder {
    const twins = [...this.#times].sort((a, b) => a[1] - b[1]).map(([path, time]) => ({
      path,
      isNewer: time >= this.#notebookTime || (isScriptAhead && path === this.kept?.path),
      isAhead: this.othersAhead.some((member) => member.path === path),
    }));
    return { notebook: this.path, notebookTime: this.#notebookTime, twins };
  }

  #difference(index: number | undefined): string {
    const { path } = this.kept!;
    const place = index === undefined ? "in the header that this edit would change" : `first at cell ${index}`;
    const newer = this.#times.get(path)! >= this.#notebookTime
      ? "The script is the newer file."
      : "The notebook is the newer file, as it is after a write that was cut short.";
    return `This notebook and its jupytext pair ${path} differ, ${place}. ${newer}`;
  }
}

/** The command has `--use-source-timestamp`, since a plain sync leaves an unchanged notebook older than its twin. */
export function syncFirst(ahead: Member): NbEditError {
  const finding =
    " It is newer than the notebook, and after this edit a sync would drop its changes. Nothing was written.";
  const command = shellCommand(["jupytext", "--sync", "--use-source-timestamp", ahead.path]);
  return new NbEditError("pair_changed", [whyNotKept(ahead), finding], { remedy: `Sync first: ${command}` });
}

export function howToWrite(missing: Twin): Words {
  return say`${
    writerFor(missing.around) ? toolCall("repair_notebook", { pair: "notebook" }) : "A save in Jupyter"
  } writes it.`;
}

export function whyNotKept(member: Member): Words {
  const lead = `jupytext pairs this notebook with ${member.path}, which`;
  if (member.state === "unreadable") return [`${lead} cannot be read. `, member.cause.finding];
  if (member.state === "outside") return `${lead} is outside the allowed folders.`;
  if (member.state === "missing") return `${lead} does not exist.`;
  return `${lead} nb-edit leaves alone: it keeps only one percent script in step.`;
}

async function load(reader: Reader, twin: Twin): Promise<Member> {
  let { path } = twin;
  try {
    path = reader.call.reach.resolve(path);
    if (!reader.call.settings.readOnly) await finishKilledWrite(path);
    const info = lstatIfPresent(path);
    if (!info) return { ...twin, path, state: "missing" };
    if (!languageOfExtension(twin.around.extension) || isNotebookName(path)) return { ...twin, path, state: "foreign" };
    if (info.size > LARGEST_SCRIPT) {
      throw new NbEditError(
        "too_large",
        `It has ${formatSize(info.size)}, over the limit of ${LARGEST_SCRIPT / 2 ** 20} MiB.`,
      );
    }
    const snapshot = Snapshot.read(path);
    const source = textSourceOf(snapshot.bytes, twin.around);
    const script = await formatOf(source)?.update?.(source);
    return script ? { ...twin, path, state: "kept", snapshot, script } : { ...twin, path, state: "foreign" };
  } catch (error) {
    const cause = explain(error, `read ${path}`);
    if (isPassingFailure(cause)) throw cause;
    return cause.code === "outside_root"
      ? { ...twin, state: "outside" }
      : { ...twin, path, state: "unreadable", cause };
  }
}
