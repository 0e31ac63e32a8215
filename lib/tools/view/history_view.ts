/** The reply of `list_history`. */

import { counted } from "../../text/excerpts.ts";
import type { HistoryListing, HistoryStep } from "../../workspace/workspace.ts";
import type { View } from "./reply.ts";

export interface HistoryResult {
  /** The file's rev now. */
  rev: string;
  /** Newest first. */
  steps: readonly HistoryStep[];
  /** Those that can be redone, if any. */
  undone?: readonly HistoryStep[];
  /** Further versions that `to_rev` reaches, if any. */
  kept?: HistoryListing["kept"];
}

export const HISTORY_VIEW: View<HistoryListing, HistoryResult> = {
  json: ({ rev, done, undone, kept }) => ({
    rev,
    steps: done,
    ...(undone.length > 0 && { undone }),
    ...(kept.length > 0 && { kept }),
  }),
  text({ rev, done, undone, kept }, page) {
    const lineOf = ({ rev, before, time, summary }: HistoryListing["kept"][number] & { before?: string }): string =>
      `${rev}${before ? ` from ${before}` : ""} ${time.replace(/\.\d+/, "")} ${summary}`;
    page.add(`${counted(done.length, "step")}, newest first; the file has rev ${rev}`, "dim");
    page.addSome([
      ...undone.map((step) => `${lineOf(step)} (undone)`),
      ...done.map(lineOf),
      ...kept.map((version) => `${lineOf(version)} (kept)`),
    ]);
  },
};
