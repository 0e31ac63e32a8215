/** Who may read and write a file. Access control lists cannot be seen from here, so all is judged by the mode. */
import { dirname } from "node:path";
import { attempt, IS_WINDOWS } from "./files.ts";
import { isUnsupported } from "./system_errors.ts";

const STICKY = 0o1000;

/** What both the group and the others may do. */
function commonBits(mode: number): number {
  return mode >> 3 & mode & 0o7;
}

/**
 * The widest mode that opens a new file to nobody whom `mode` keeps out, whatever its group. Under an access control
 * list the group's bits are only a mask, and prove nothing about the group.
 */
export function noMoreOpenThan(mode: number | null | undefined): number {
  const common = IS_WINDOWS ? 0o6 : commonBits(mode ?? 0) & 0o6;
  return 0o600 | common << 3 | common;
}

/**
 * Gives the new file at `path` the access that `old` has. Returns false, and leaves it no more open, where a file in
 * the place of `old` would lose something: its other names, its owner, its group, or a list that the mode hints at.
 */
export function takeOverAccess(path: string, old: Deno.FileInfo): boolean {
  const hasOneName = (old.nlink ?? 1) <= 1;
  if (IS_WINDOWS) return hasOneName;
  const now = Deno.lstatSync(path);
  const [group, others] = [old.mode! >> 3 & 0o7, old.mode! & 0o7];
  if (hasOneName && now.uid === old.uid && (group === 0 || group === others) && giveTo(path, now, old)) {
    setMode(path, now, old.mode!);
    return true;
  }
  standFor(path, old);
  return false;
}

/** For a copy of `old`: it has the same owner if we may give it away, and is no more open. */
export function standFor(path: string, old: Deno.FileInfo): void {
  if (IS_WINDOWS) return;
  const now = Deno.lstatSync(path);
  giveTo(path, now, old);
  setMode(path, now, noMoreOpenThan(old.mode));
}

/** The best that a disk without links allows. */
export function imitate(path: string, old: Deno.FileInfo): void {
  if (IS_WINDOWS) return;
  const now = Deno.lstatSync(path);
  setMode(path, now, giveTo(path, now, old) ? old.mode! : noMoreOpenThan(old.mode));
}

/** In a folder such as /tmp, only a file's owner may replace it, or remove a link to it. `ours` is a file that we made. */
export function checkMayReplace(path: string, old: Deno.FileInfo, ours: Deno.FileInfo): void {
  if (IS_WINDOWS || ours.uid === old.uid || ours.uid === 0) return;
  const folder = Deno.statSync(dirname(path));
  if ((folder.mode! & STICKY) === 0 || folder.uid === ours.uid) return;
  throw new Deno.errors.PermissionDenied("the folder lets only the file's owner replace it");
}

/** Returns whether the file has the group of `old`. Only root may give a file away, but anyone to a group of their own. */
function giveTo(path: string, now: Deno.FileInfo, old: Deno.FileInfo): boolean {
  if (now.uid !== old.uid && attempt(() => Deno.chownSync(path, old.uid, old.gid))) return true;
  return now.gid === old.gid || attempt(() => Deno.chownSync(path, null, old.gid));
}

function setMode(path: string, now: Deno.FileInfo, mode: number): void {
  try {
    Deno.chmodSync(path, mode & 0o7777);
  } catch (error) {
    // The file was made private. A disk that shows it otherwise has no modes, and may refuse to set one.
    const hasModes = (now.mode! & 0o177) === 0;
    if (hasModes && !isUnsupported(error)) throw error;
  }
}
