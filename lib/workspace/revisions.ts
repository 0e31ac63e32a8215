/** A notebook's versions as a caller names them: by rev. */
import { NbEditError } from "../base/error.ts";
import { say, toolCall, type Words } from "../base/words.ts";
import { attempt } from "../store/files.ts";
import type { Entry } from "../store/step_folder.ts";
import { quote } from "../text/excerpts.ts";
import type { HistoryStep } from "./workspace.ts";
import type { Settings } from "./call.ts";
import { revOf } from "./notebook_file.ts";
import type { Past, PastVersion } from "./past.ts";

const MOST_REVS_OFFERED = 5;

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
  throw new NbEditError("rev_not_found", finding, { remedy: recentRevs(past, rev.toLowerCase()) });
}

/** Named here, since a client may have no tool that lists them. */
function recentRevs(past: Past, refused: string): Words {
  const offers = new Map<string, string>();
  for (const { after, before, summary = "edit" } of past.headers("done")) {
    if (offers.size >= MOST_REVS_OFFERED) break;
    for (const [rev, when] of [[revOf(after), "after"], [revOf(before), "before"]] as const) {
      if (rev !== refused && !offers.has(rev)) offers.set(rev, `${rev} (${when} ${summary})`);
    }
  }
  const all = toolCall("list_history");
  if (offers.size === 0) return say`No write is there to take back; ${all} lists any that were undone.`;
  return say`Recent revs, newest first: ${[...offers.values()].join(", ")}. ${all} has them all.`;
}
