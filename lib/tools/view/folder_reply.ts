import { counted, listSome } from "../../text/excerpts.ts";
import type { FolderWritten } from "../../workspace/workspace.ts";
import { outdatedFields, outdatedLines, type OutdatedResult } from "./outdated.ts";
import { type Paged, someOf } from "./paging.ts";
import { addPreview, type DiffPosition, type DryRunResult, previewFields } from "./preview.ts";
import { type Reply, replyWith, type View } from "./reply.ts";

const MOST_NAMED = 1000;
/** A dry run's reply needs its room for the diff. */
const MOST_NAMED_IN_DRY_RUN = 200;
const MOST_SKIPPED = 100;
/** The characters that the changed lines of all notebooks may take. */
const DETAIL_ROOM = 600;

/** What a write to a folder replies. */
export interface FolderResult extends DryRunResult {
  /** Those that changed, or would. */
  notebooks: Paged<{ path: string; rev: string; paired?: string } & OutdatedResult>;
  /** Those that do not open or cannot be written, each with its error code. */
  skipped: Paged<{ path: string; code: string }>;
  /** How many notebooks changed. */
  count: number;
  /** False if none did. */
  changed: boolean;
  /** Sums over the notebooks, such as `cells_changed`, `replacements` and `outputs_cleared`. */
  totals: Record<string, number>;
}

interface FolderData extends FolderWritten, DiffPosition {
  /** The verb for a write that was made. */
  readonly done: string;
}

export function folderReply(
  { start }: DiffPosition,
  written: FolderWritten,
  done = "Saved",
): Reply<FolderResult> {
  return replyWith(FOLDER_VIEW, { ...written, start, done });
}

const FOLDER_VIEW: View<FolderData, FolderResult> = {
  json: ({ notebooks, skipped, tally, previews, start }, audience) => ({
    notebooks: someOf(
      notebooks.map(({ path, rev, paired, outdated }) => ({
        path,
        rev,
        ...(paired && { paired }),
        ...outdatedFields(audience, outdated),
      })),
      audience.most(previews ? MOST_NAMED_IN_DRY_RUN : MOST_NAMED),
    ),
    skipped: someOf(skipped, audience.most(MOST_SKIPPED)),
    count: notebooks.length,
    changed: notebooks.length > 0,
    totals: Object.fromEntries(totalsOf(tally)),
    ...(previews && previewFields(audience, previews, start)),
  }),
  text({ notebooks, skipped, unchanged, tally, previews, start, done }, page) {
    const state = previews ? "Dry run: nothing was written. It would change" : done;
    const sums = totalsOf(tally).map(([name, amount]) => `${name.replaceAll("_", " ")}: ${amount}`).join(", ");
    const outcome = notebooks.length > 0
      ? `${state} ${counted(notebooks.length, "notebook")}${sums && ` (${sums})`}`
      : "Nothing to change";
    page.add(outcome + (unchanged > 0 ? `; ${counted(unchanged, "notebook")} left alone` : ""), "heading");
    const names = skipped.map(({ path, code }) => `${path} (${code})`);
    if (names.length > 0) page.addPreamble([`Skipped ${names.length}: ${listSome(names, page.most(20))}`]);
    if (previews) addPreview(page, previews, start);
    else page.addSome([...notebookLines(notebooks)]);
  },
};

function totalsOf(tally: FolderWritten["tally"]): [string, number][] {
  return Object.entries(tally).filter(([, amount]) => amount > 0);
}

function* notebookLines(notebooks: FolderWritten["notebooks"]): Generator<string> {
  let room = DETAIL_ROOM;
  for (const { path, rev, outdated, details = [] } of notebooks) {
    const stale = outdatedLines(outdated).join(" ");
    yield `${path}, rev ${rev}${stale && `. ${stale}`}`;
    for (const detail of details) {
      room -= detail.length;
      if (room >= 0) yield `  ${detail}`;
    }
  }
}
