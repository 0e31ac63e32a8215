import { asRefusal } from "../../base/error.ts";
import { errorName } from "../../notebook/outputs/outputs.ts";
import { clip, counted, oneLine } from "../../text/excerpts.ts";
import type { FoundNotebook } from "../../workspace/workspace.ts";
import { mapSequence, type Paged, paginate, type Sequence } from "./paging.ts";
import type { View } from "./reply.ts";

const LONGEST_TITLE = 100;
export const MOST_NOTEBOOKS = 200;

/** One notebook in a folder's outline. */
export interface FolderEntry {
  /** The path is spelt so that it works in the next call. */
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

export const FOLDER_OUTLINE_VIEW: View<Sequence<FolderEntry>, Paged<FolderEntry>> = {
  json: (entries, audience) => paginate({ ...entries, most: audience.most(MOST_NOTEBOOKS) }),
  text(entries, page) {
    page.add(counted(entries.total, "notebook"), "heading");
    page.addSequence(mapSequence(entries, lineOf));
  },
};

/** Opens the notebook. */
export function folderEntryOf({ path, read }: FoundNotebook): FolderEntry {
  try {
    const { cells, metadata } = read().open();
    let heading = "";
    let hasError = false;
    for (const index of cells.indices()) {
      const cell = cells.at(index);
      heading ||= cell.headings[0]?.text ?? "";
      hasError ||= errorName(cell) !== undefined;
    }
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
