/** A notebook's versions as a caller names them: by rev. */
import { NbEditError } from "../../base/error.ts";
import { say, toolCall, type Words } from "../../base/words.ts";
import { ifPossible } from "../../store/files.ts";
import type { StepFile } from "../../store/history/step_folder.ts";
import { quote } from "../../text/excerpts.ts";
import type { Settings } from "../call.ts";
import { revOf } from "../notebook_file.ts";
import type { HistoryListing, HistoryStep } from "../workspace.ts";
import { type PastVersion, Timeline } from "./timeline.ts";

const MOST_REVS_OFFERED = 5;

export function checkHistoryOn({ history }: Settings): void {
  if (history) return;
  throw new NbEditError("no_history", "Undo is unavailable with --no-history.", {
    remedy: say`${toolCall("diff_notebook")} compares with the last commit or, outside git, with the .bak.`,
  });
}

/** A step that is damaged is left out. */
export function listHistory({ history, digest }: Timeline): HistoryListing {
  const describe = (step: StepFile): HistoryStep[] => {
    const header = history.headerOf(step);
    if (!header) return [];
    // The first release noted neither the time nor a summary.
    const time = header.time ?? ifPossible(() => Deno.statSync(step.path).mtime)?.toISOString() ?? "";
    return [{
      rev: revOf(header.after),
      before: revOf(header.before),
      time,
      summary: header.summary ?? header.kind ?? "edit",
    }];
  };
  const [done, undone] = [history.done.flatMap(describe), history.undone.flatMap(describe).reverse()];
  const named = new Set([revOf(digest), ...[...done, ...undone].flatMap(({ rev, before }) => [rev, before])]);
  const kept: HistoryListing["kept"][number][] = [];
  for (const { rev, before, time, summary } of history.steps.toReversed().flatMap(describe)) {
    for (const version of [{ rev, time, summary }, { rev: before, time, summary: `before ${summary}` }]) {
      if (!named.has(version.rev)) kept.push(version);
      named.add(version.rev);
    }
  }
  return { rev: revOf(digest), done, undone, kept };
}

export function versionByRev(timeline: Timeline, rev: string): PastVersion {
  const isMeant = (digest: string): boolean => revOf(digest) === rev.toLowerCase();
  const own = timeline.now && isMeant(timeline.digest) ? timeline.digest : timeline.digests().find(isMeant);
  // A history that has followed its notebook here hides that of the path, until a write joins the two.
  const source = own ? timeline : new Timeline(timeline.call, timeline.path);
  const digest = own ?? source.digests().find(isMeant);
  const content = digest && source.find(digest);
  if (content) return { digest, content };
  const finding = digest
    ? `Rev ${rev} of ${timeline.path} can no longer be rebuilt: a step or a copy that led there is gone.`
    : `The history of ${timeline.path} has no rev ${quote(rev)}.`;
  throw new NbEditError("rev_not_found", finding, { remedy: recentRevs(timeline, rev.toLowerCase()) });
}

/** Named here, since a client may have no tool that lists them. */
export function recentRevs(timeline: Timeline, refused?: string): Words {
  const { done, undone } = listHistory(timeline);
  const offers = new Map<string, string>();
  for (const { rev: after, before, summary } of [...undone.slice(-1), ...done]) {
    if (offers.size >= MOST_REVS_OFFERED) break;
    for (const [rev, when] of [[after, "after"], [before, "before"]] as const) {
      if (rev !== refused && !offers.has(rev)) offers.set(rev, `${rev} (${when} ${summary})`);
    }
  }
  if (offers.size === 0) return "No write is there to take back.";
  return say`Recent revs, newest first: ${[...offers.values()].join(", ")}. ${toolCall("list_history")} has them all.`;
}
