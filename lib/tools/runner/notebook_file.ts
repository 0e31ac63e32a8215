import { NbEditError } from "../../base/error.ts";
import { isBlankFile, type Memo, Notebook } from "../../notebook/model/notebook.ts";
import type { NotebookFile } from "../tool.ts";

const REV_LENGTH = 12;

export function revOf(digest: string): string {
  return digest.slice(0, REV_LENGTH);
}

/** `mayBeBlank` says whether the file's name makes it a notebook even when it has no content to show for it. */
export function notebookFile(
  path: string,
  bytes: Uint8Array,
  digest: string,
  mayBeBlank: boolean,
  memos?: { known: Memo | undefined; keep: (memo: Memo) => void },
): NotebookFile {
  const rev = revOf(digest);
  if (!mayBeBlank && isBlankFile(bytes)) {
    throw new NbEditError("not_a_notebook", `${path} is empty and its name does not end in .ipynb. Check the path.`);
  }
  const open = (): Notebook => {
    const memo = memos?.known;
    const notebook = Notebook.open(bytes, rev, memo);
    if (!memo) memos?.keep(notebook.memo());
    return notebook;
  };
  return { path, bytes, rev, open };
}
