/** Decides about the `.bak`, which is how a deleted secret gets committed or handed on. */
import { workTreeOf } from "../../git/work_tree.ts";
import { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { backupPath, lastGoodCopiesOf, readCopy, stampOf } from "../../store/copies.ts";
import type { FileChange } from "../../store/file_change.ts";
import { ifReachable, isTaken, lstatIfPresent } from "../../store/files.ts";
import type { NewStep } from "../../store/history/record.ts";
import type { StepNotes } from "../../store/history/step_file.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { listSome } from "../../text/excerpts.ts";
import { revOf } from "../notebook_file.ts";
import type { Reader } from "../reader.ts";
import type { Timeline } from "../timeline/timeline.ts";

export interface BackupQuestion {
  readonly notes: StepNotes;
  readonly changesNotebook: boolean;
  readonly script: FileChange | undefined;
  /** The paired script holds work of its own, which the write discards. */
  readonly discardsWork: boolean | undefined;
}

export interface BackupPlan {
  /** Whether each file's old content becomes its `.bak`. */
  readonly ofNotebook: boolean;
  readonly ofScript: boolean;
  /** The path of a backup of ours that is to be deleted. */
  readonly leaking?: string | undefined;
  /** Those that we left for the script or under earlier names, and that go too. The history has their content. */
  readonly strays?: readonly string[];
  /** The step that keeps the content of a backup that goes. */
  readonly toKeep?: NewStep | undefined;
}

export function planBackup(
  reader: Reader,
  timeline: Timeline,
  { notes, changesNotebook, script, discardsWork }: BackupQuestion,
): BackupPlan {
  const { history, backup } = reader.call.settings;
  const path = backupPath(timeline.path);
  const isWanted = backup ?? (!history || !wouldLeak(timeline, notes));
  // The backup may be all that is left of a file that was emptied.
  const ofNotebook = isWanted && changesNotebook && !timeline.isWrecked;
  const scriptBackup = script && backupPath(script.path);
  const ofScript = isWanted && discardsWork === true && scriptBackup !== undefined &&
    (!history || !isTaken(scriptBackup) || isOurScriptBackup(timeline, scriptBackup));
  if (ofNotebook) checkBackupName(path);
  const removes = notes.isRemoval && !isWanted && !timeline.isWrecked;
  if (!removes && !(ofNotebook && history)) return { ofNotebook, ofScript };

  const info = ifReachable(() => Deno.lstatSync(path));
  const isOurs = info?.isFile === true && isOurBackup(timeline, path, info);
  // What an ordinary write of ours left there is a version of the history, and need not be read.
  const goes = removes ? isOurs : info?.isFile === true && !isOurs;
  const copy = goes ? readCopy(path) : undefined;
  const isMissing = copy !== undefined && !timeline.holds(copy.digest.hex);
  const leaking = removes && copy && (history || !isMissing) ? path : undefined;
  const toKeep = isMissing ? keeping(timeline, copy) : undefined;
  if (removes) {
    const left = [...backupsAtEarlierNames(reader, timeline), ...scriptBackup ? [scriptBackup] : []].filter(isTaken);
    const strays = left.filter((stray) => isSpare(timeline, stray) || isOurScriptBackup(timeline, stray));
    const staying = [...info && !leaking ? [path] : [], ...left.filter((stray) => !strays.includes(stray))];
    staying.push(...lastGoodCopiesOf(timeline.path, reader.call.copies));
    if (staying.length > 0) reader.warn(remainsIn(staying));
    return { ofNotebook, ofScript, leaking, strays, toKeep };
  }
  if (isMissing) {
    const rev = revOf(copy.digest.hex);
    reader.warn(say`${path} was not ours. Its content is kept in the history: ${argument("to_rev", rev)} goes there.`);
  }
  return { ofNotebook, ofScript, toKeep };
}

function wouldLeak(timeline: Timeline, { batch, isRemoval }: StepNotes): boolean {
  return batch !== undefined || isRemoval || timeline.history.lastEvent?.isCopy ||
    workTreeOf(timeline.path) !== undefined;
}

/** Earlier releases noted no stamp, and left a backup at every write. */
function isOurBackup({ history }: Timeline, path: string, info: Deno.FileInfo): boolean {
  const stamp = stampOf(info);
  // Each step repeats the stamp, so an ordinary write need not read the older ones.
  if (history.lastEvent?.backup === stamp) return true;
  const unstamped = new Set<string>();
  for (const { backup, mode, before, kind } of history.headers) {
    if (backup === stamp) return true;
    if (mode === undefined && kind === undefined) unstamped.add(before);
  }
  return unstamped.size > 0 && unstamped.has(readCopy(path)?.digest.hex ?? "");
}

/** A notebook or a script that is renamed leaves its backup behind. One beside a new file of that name is no longer its own. */
function backupsAtEarlierNames({ call }: Reader, timeline: Timeline): string[] {
  const names = new Set(
    timeline.history.headers.flatMap(({ path, companion }) => [path ?? [], companion?.path ?? []].flat()),
  );
  return [...names].filter((name) => call.reach.allows(name) && !isTaken(name)).map(backupPath);
}

function isSpare(timeline: Timeline, path: string): boolean {
  const copy = readCopy(path);
  return copy !== undefined && isOurBackup(timeline, path, copy.info) && timeline.holds(copy.digest.hex);
}

/** The history has no room for a backup that the user made of the script, so that one stays. */
function isOurScriptBackup({ history }: Timeline, path: string): boolean {
  const digest = readCopy(path)?.digest.hex;
  return digest !== undefined && history.headers.some(({ companion }) => companion?.before === digest);
}

function keeping({ path }: Timeline, { bytes, digest }: Snapshot): NewStep {
  return {
    change: { path, old: undefined, content: Content.of(bytes), digest },
    notes: { kind: "kept", summary: "the .bak" },
  };
}

export function remainsIn(paths: readonly string[]): string {
  return `Older content remains in ${listSome(paths)}. If it must not be handed on, delete it.`;
}

function checkBackupName(path: string): void {
  if (ifReachable(() => !lstatIfPresent(path)?.isDirectory)) return;
  throw new NbEditError(
    "backup_blocked",
    `No backup can be kept at ${path}: a folder has that name, or the name is too long. ` +
      "Nothing was written. Rename one of them, or start with --no-backup.",
  );
}
