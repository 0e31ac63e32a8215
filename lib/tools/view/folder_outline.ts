import { asRefusal } from "../../base/error.ts";
import { errorName } from "../../notebook/outputs/outputs.ts";
import { clip, counted } from "../../text/excerpts.ts";
import type { Reply } from "../tool.ts";
import type { FoundNotebook } from "../../workspace/workspace.ts";
import { oneLine } from "./outline_text.ts";
import { type Paged, pageOf } from "./paging.ts";

const LONGEST_TITLE = 100;

/** One notebook in a folder's outline. */
export interface FolderEntry {
  /** As it works in the next call. */
  path: string;
  /** Null if the notebook does not open. */
  num_cells: number | null;
  /** Its first heading, else the title in its metadata, else "". */
  title: string;
  /** Whether an output is an error, or the notebook does not open. */
  has_error: boolean;
  /** Why it does not open. */
  code?: string;
}

/** Only the notebooks on the page are opened. */
export function folderOutline(found: readonly FoundNotebook[], start: number, most: number): Reply<Paged<FolderEntry>> {
  return {
    json: () => pageOf(found, start, most, entryOf),
    text(page) {
      page.add(counted(found.length, "notebook"), "heading");
      page.addList(found, start, (notebook) => lineOf(entryOf(notebook)));
    },
  };
}

function entryOf({ path, read }: FoundNotebook): FolderEntry {
  try {
    const { cells, metadata } = read().open();
    let [heading, hasError] = ["", false];
    cells.forEach((cell) => {
      heading ||= cell.headings[0]?.text ?? "";
      hasError ||= errorName(cell) !== undefined;
    });
    const title = clip(oneLine(heading || (metadata?.get("title")?.text ?? "")), LONGEST_TITLE);
    return { path, num_cells: cells.length, title, has_error: hasError };
  } catch (error) {
    return { path, num_cells: null, title: "", has_error: true, code: asRefusal(error).code };
  }
}

function lineOf({ path, num_cells, title, has_error, code }: FolderEntry): string {
  if (num_cells === null) return `${path}: does not open (${code})`;
  return `${path}: ${counted(num_cells, "cell")}${has_error ? " [error]" : ""}${title && ` ${title}`}`;
}
