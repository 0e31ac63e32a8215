import { counted, listSome } from "../../text/excerpts.ts";
import type { Reply, WriteArguments } from "../tool.ts";
import type { FolderWritten, Workspace } from "../../workspace/workspace.ts";
import { type Paged, someOf } from "./paging.ts";
import { addPreview, type DryRunResult, previewFields } from "./preview.ts";

const MOST_NAMED = 1000;
/** A dry run's reply needs its room for the diff. */
const MOST_NAMED_IN_DRY_RUN = 200;
const MOST_SKIPPED = 100;

/** What a write to a folder replies. */
export interface FolderResult extends DryRunResult {
  /** Those that changed, or would. */
  notebooks: Paged<{ path: string; rev: string }>;
  /** Those that do not open or cannot be written, each with its error code. */
  skipped: Paged<{ path: string; code: string }>;
  /** How many notebooks changed. */
  count: number;
  /** False if none did. */
  changed: boolean;
  /** Sums over the notebooks, such as `cells_changed`, `replacements` and `outputs_cleared`. */
  totals: Record<string, number>;
}

export function folderReply(
  workspace: Workspace,
  { start }: WriteArguments,
  { notebooks, skipped, unchanged, tally, previews }: FolderWritten,
  done = "Saved",
): Reply<FolderResult> {
  const totals = Object.entries(tally).filter(([, amount]) => amount > 0);
  const changed = notebooks.length > 0;
  return {
    json: () => ({
      notebooks: someOf(notebooks, workspace.most(previews ? MOST_NAMED_IN_DRY_RUN : MOST_NAMED)),
      skipped: someOf(skipped, workspace.most(MOST_SKIPPED)),
      count: notebooks.length,
      changed,
      totals: Object.fromEntries(totals),
      ...(previews && previewFields(workspace, previews, start)),
    }),
    text(page) {
      const state = previews ? "Dry run: nothing was written. It would change" : done;
      const sums = totals.map(([name, amount]) => `${name.replaceAll("_", " ")}: ${amount}`).join(", ");
      page.add(
        (changed ? `${state} ${counted(notebooks.length, "notebook")}${sums && ` (${sums})`}` : "Nothing to change") +
          (unchanged > 0 ? `; ${counted(unchanged, "notebook")} left alone` : ""),
        "heading",
      );
      const names = skipped.map(({ path, code }) => `${path} (${code})`);
      if (names.length > 0) page.addPreamble([`Skipped ${names.length}: ${listSome(names, workspace.most(20))}`]);
      if (previews) addPreview(page, workspace, previews, start);
      else page.addSome(notebooks.map(({ path, rev }) => `${path}, rev ${rev}`));
    },
  };
}
