/** A notebook's versions as a caller names them: by rev. */
import { NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import { attempt } from "../../store/files.ts";
import type { Entry } from "../../store/step_folder.ts";
import { quote } from "../../text/excerpts.ts";
import type { HistoryStep } from "../workspace.ts";
import type { Settings } from "./call.ts";
import { revOf } from "./notebook_file.ts";
import type { Past, PastVersion } from "./past.ts";

export function checkHistoryOn({ history }: Settings): void {
  if (history) return;
  throw new NbEditError("no_history", "Undo is unavailable with --no-history.", {
    remedy: say`${toolCall("diff_notebook")} compares with the .bak.`,
  });
}

/** Each list is newest first. A step that is damaged is left out. */
export function listSteps(past: Past): { done: HistoryStep[]; undone: HistoryStep[] } {
  const describe = (entry: Entry): HistoryStep[] => {
    const header = past.headerOf(entry);
    if (!header) return [];
    // The first release noted neither.
    let { time = "", summary = "edit" } = header;
    if (!time) attempt(() => time = Deno.statSync(entry.path).mtime!.toISOString());
    return [{ rev: revOf(header.after), before: revOf(header.before), time, summary }];
  };
  const { done, undone } = past.history.steps();
  return { done: done.flatMap(describe), undone: undone.flatMap(describe).reverse() };
}

export function versionByRev(past: Past, rev: string): PastVersion {
  const digest = [past.snapshot.digest.hex, ...past.digests()].find((digest) => revOf(digest) === rev.toLowerCase());
  const content = digest && past.find(digest);
  if (content) return { digest, content };
  const finding = digest
    ? `Rev ${rev} of ${past.snapshot.path} can no longer be rebuilt: a step or the backup that led there is gone.`
    : `The history of ${past.snapshot.path} has no rev ${quote(rev)}.`;
  throw new NbEditError("rev_not_found", finding, { remedy: say`Pick one from ${toolCall("list_history")}.` });
}
