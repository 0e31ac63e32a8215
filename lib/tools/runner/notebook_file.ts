import { NotebookError } from "../../notebook/error.ts";
import { isBlankFile, type Memo, Notebook } from "../../notebook/notebook.ts";
import type { NotebookFile } from "../tool.ts";

const REV_LENGTH = 12;

/** What is known of the content last opened or written. The digest of the bytes just read decides if it applies. */
let latest: { readonly digest: string; readonly memo: Memo } | undefined;

export function revOf(digest: string): string {
  return digest.slice(0, REV_LENGTH);
}

export function remember(digest: string, memo: Memo): void {
  latest = { digest, memo };
}

/** `mayBeBlank` says whether the file's name makes it a notebook even when it has no content to show for it. */
export function notebookFile(path: string, bytes: Uint8Array, digest: string, mayBeBlank: boolean): NotebookFile {
  const rev = revOf(digest);
  if (!mayBeBlank && isBlankFile(bytes)) {
    throw new NotebookError("not_a_notebook", `${path} is empty and its name does not end in .ipynb. Check the path.`);
  }
  const open = (): Notebook => {
    const memo = latest?.digest === digest ? latest.memo : undefined;
    const notebook = Notebook.open(bytes, rev, memo);
    if (!memo) remember(digest, notebook.memo());
    return notebook;
  };
  return { path, bytes, rev, open };
}
