/** Takes a folder's write back, or makes it again, in every notebook that it reached or in none. */
import { join } from "node:path";
import { badArgument, NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { attempt } from "../store/files.ts";
import { FolderJournal } from "../store/folder_journal.ts";
import { History } from "../store/history.ts";
import { checkNotCancelled } from "../store/lock.ts";
import { pathBelow, THIS_PLATFORM, toNativePath } from "../store/paths.ts";
import { checkFile, Snapshot } from "../store/snapshot.ts";
import { stateFolder } from "../store/state_folder.ts";
import { headerIfReadable } from "../store/step_file.ts";
import { changedOnDisk } from "../store/system_errors.ts";
import { counted, listSome } from "../text/excerpts.ts";
import type { WriteRequest } from "./workspace.ts";
import type { FolderWritten, Travel, Written } from "./workspace.ts";
import { FolderReport, passOnWarnings, refuseExpectedRev } from "./folder_write.ts";
import { inPassing, Reader, toNbEditError } from "./reading.ts";
import { refuseWithoutHistory, undo } from "./travel.ts";

/** What a folder's write has become in one of its notebooks. */
type Standing = "next" | "buried" | "absent";

interface Ahead {
  /** As a reply names it. */
  readonly path: string;
  readonly standing: Standing;
}

export async function undoFolder(
  reader: Reader,
  args: WriteRequest,
  { steps, redo }: Travel,
): Promise<FolderWritten> {
  refuseWithoutHistory(reader);
  refuseExpectedRev(args);
  if (steps > 1) {
    throw badArgument("A folder's writes are taken back one at a time.", say`Leave ${argument("steps")} out.`);
  }
  const verb = redo ? "redo" : "undo";
  const step = { steps: 1, redo };

  const report = new FolderReport(args);
  const obstacles: string[] = [];
  for (const { path, standing } of nextWrite(reader, args.path, redo)) {
    try {
      const { rev, preview = [] } = await undoChecked(reader, path, standing, step);
      report.addChanged(path, { rev });
      report.previews?.push({ path, changes: preview });
    } catch (error) {
      const { code } = toNbEditError(error);
      obstacles.push(code === "changed_on_disk" ? path : `${path} (${code})`);
    }
  }
  if (obstacles.length > 0) {
    throw new NbEditError(
      "changed_on_disk",
      `Cannot ${verb} the folder's write, as ${counted(obstacles.length, "notebook")} changed since: ` +
        `${listSome(obstacles, 20)}. Nothing was written.`,
      {
        remedy: say`For each of the other ${report.notebooks.length}, ${toolCall("undo_edit")} works by its own path.`,
      },
    );
  }
  return args.dry_run ? report : await travelAll(reader, report.notebooks, step);
}

/** Tries the step on one notebook, and writes nothing. */
function undoChecked(reader: Reader, path: string, standing: Standing, step: Travel): Promise<Written> {
  if (standing === "buried") throw changedOnDisk(path, "since");
  if (standing === "absent") {
    throw new NbEditError("history_damaged", `The history no longer holds that write of ${path}.`);
  }
  checkFile(reader.call.reach.resolve(path), true);
  return undo(new Reader(inPassing(reader.call)), { path, dry_run: true }, step);
}

/** If one fails after all, because someone has just saved it, those before it are put back. */
async function travelAll(reader: Reader, checked: FolderWritten["notebooks"], step: Travel): Promise<FolderWritten> {
  checkNotCancelled(reader.call.caller.signal);
  // Once it has begun, it must end one way or the other.
  const call = inPassing({ ...reader.call, caller: { ...reader.call.caller, signal: undefined } });
  const report = new FolderReport({});
  for (const { path, rev } of checked) {
    const one = new Reader(call);
    try {
      report.addChanged(path, await undo(one, { path, expected_rev: rev }, step));
      passOnWarnings(one, path, reader);
    } catch (error) {
      const stuck: string[] = [];
      for (const done of report.notebooks) {
        const back = { ...step, redo: !step.redo };
        await undo(new Reader(call), { path: done.path, expected_rev: done.rev }, back).catch(() =>
          stuck.push(done.path)
        );
      }
      const others = stuck.length > 0 ? `all others but ${listSome(stuck)} were` : "all others were";
      throw toNbEditError(error).within(`It failed in ${path}, and ${others} left as they are: `);
    }
  }
  return report;
}

/** The notebooks of the newest write that can be undone, or of the oldest that can be redone. */
function nextWrite({ call }: Reader, given: string, redo: boolean): Ahead[] {
  const folder = call.reach.resolve(given);
  const writes = new FolderJournal(stateFolder(), folder).writes();
  for (const { batch, notebooks } of redo ? writes : writes.reverse()) {
    const ahead = notebooks.flatMap(({ path, rev }) => {
      const standing = standingOf(join(folder, path), batch, redo);
      // Without its step, it was never written or has been undone alone; unless it still has that write's content.
      if (standing === "absent" && (redo || !hasRev(join(folder, path), rev))) return [];
      return { path: pathBelow(toNativePath(given, THIS_PLATFORM), path), standing };
    });
    if (ahead.length > 0) return ahead;
  }
  const verb = redo ? "redo" : "undo";
  throw new NbEditError(
    `nothing_to_${verb}`,
    `Nothing to ${verb}: the history has no such write to the folder ${folder}.`,
    {
      remedy: "Give the folder just as that write had it, or one notebook's path.",
    },
  );
}

function standingOf(path: string, batch: string, redo: boolean): Standing {
  const steps = new History(stateFolder(), path).steps()[redo ? "undone" : "done"];
  const position = steps.findIndex((step) => headerIfReadable(step.path)?.batch === batch);
  return position === 0 ? "next" : position > 0 ? "buried" : "absent";
}

function hasRev(path: string, rev: string): boolean {
  let found = false;
  attempt(() => found = Snapshot.read(path).digest.hex.startsWith(rev));
  return found;
}
