/** A plan is all that one write does to one notebook and the files beside it. Making a plan writes nothing. */
import type { Draft } from "../notebook/edit/draft.ts";
import type { Memo, Notebook } from "../notebook/model/notebook.ts";
import type { FileChange } from "../store/file_change.ts";
import type { History } from "../store/history/history.ts";
import type { NewStep } from "../store/history/record.ts";
import type { PairOrder } from "./pairs/order.ts";
import type { Reader } from "./reader.ts";
import type { Rewrite } from "./workspace.ts";

export interface Plan {
  /** The one that made the plan, and holds its warnings. */
  readonly reader: Reader;
  /** As the caller named it. */
  readonly path: string;
  /** That of the notebook as it is; `undefined` if there is none yet. */
  readonly rev?: string | undefined;
  /** Absent if the notebook's bytes stay as they are. */
  readonly notebook?: PlannedNotebook | undefined;
  /** The paired script, with its name as the caller would give it. */
  readonly script?: (PlannedFile & { readonly name: string }) | undefined;
  /** New files beside those, such as exports. */
  readonly others?: readonly PlannedFile[] | undefined;
  readonly record?: PlannedRecord | undefined;
  readonly order?: PairOrder | undefined;
  /** A backup of ours that goes, because it holds what the write is to remove. */
  readonly leakingBackup?: string | undefined;
  /** Further copies that go for that reason, if they are there. */
  readonly leakingCopies?: readonly string[] | undefined;
  /** What the edit says of itself, for a folder's reply. */
  readonly account?: Pick<Rewrite, "tally" | "details">;
}

export interface PlannedFile {
  readonly change: FileChange;
  /** Whether the old content becomes the file's `.bak`. */
  readonly withBackup?: boolean;
}

export interface PlannedNotebook extends PlannedFile, NotebookSides {
  /** What opening the new content would find. */
  readonly memo?: Memo | undefined;
}

export interface NotebookSides {
  /** Either is `undefined` if those bytes are no notebook. */
  readonly before?: Notebook | undefined;
  readonly after?: Notebook | undefined;
  /** Tells which cell became which, if the change was made in one. */
  readonly draft?: Draft | undefined;
  /** The notebook goes back to a whole version, whose outputs fit its code as well as they ever did. */
  readonly isEarlierVersion?: boolean | undefined;
}

/** What the history is to hold of a plan. */
export interface PlannedRecord {
  readonly history: History;
  /** A backup that is about to go, and whose content the history lacks. */
  readonly backup?: NewStep | undefined;
  readonly step?: NewStep | undefined;
  /** Whether the write must be refused if the history cannot be written. */
  readonly isEssential: () => boolean;
}
