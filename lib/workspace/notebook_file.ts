import type { Content } from "../base/content.ts";
import { type Memo, Notebook } from "../notebook/model/notebook.ts";
import { completeConversion } from "../notebook/repair/repair.ts";
import type { NotebookFile } from "./workspace.ts";

const REV_LENGTH = 12;

/** No file has this rev, so a twin's handle from a dry run can never be used by mistake. */
export const DRY_RUN_REV: string = "0".repeat(REV_LENGTH);

export function revOf(digest: string): string {
  return digest.slice(0, REV_LENGTH);
}

export interface FileFacts {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly digest: string;
  /** From an earlier opening of the same bytes. */
  readonly memo?: Memo;
  readonly keepMemo?: (memo: Memo) => void;
}

export function notebookFile({ path, bytes, digest, memo, keepMemo }: FileFacts): NotebookFile {
  const rev = revOf(digest);
  let notebook: Notebook | undefined;
  const open = (): Notebook => {
    if (notebook) return notebook;
    notebook = Notebook.open(bytes, rev, memo);
    if (!memo) keepMemo?.(notebook.memo());
    return notebook;
  };
  return { path, bytes, rev, open };
}

/** An edited notebook of version 3 has yet to be converted. */
export function converted(notebook: Notebook): Notebook {
  return notebook.storage.isVersion3 ? completeConversion(notebook) : notebook;
}

export function printed(notebook: Notebook): Content {
  return converted(notebook).print();
}
