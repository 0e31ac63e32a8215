/** The whole copies that stand beside a notebook. */
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { unlessRefused } from "../base/error.ts";
import { hashedName } from "./digest.ts";
import { ifPossible, isTaken, LONGEST_STEM_BYTES, namesIn } from "./files.ts";
import { Snapshot } from "./snapshot.ts";

export function backupPath(path: string): string {
  return path + ".bak";
}

/** The name holds the rev, so that no copy takes another's place, and ends as the backup's does, for `.gitignore`. */
export function lastGoodPath(path: string, digest: string): string {
  return join(dirname(path), `${lastGoodPrefix(path)}${digest.slice(0, 12)}.ipynb.bak`);
}

/** `listed` holds the names of the copies in each folder, so that a write to many notebooks lists a folder once. */
export function lastGoodCopiesOf(path: string, listed = new Map<string, readonly string[]>()): string[] {
  const [folder, prefix] = [dirname(path), lastGoodPrefix(path)];
  const names = listed.get(folder) ?? ifPossible(() => namesIn(folder))?.filter((name) => name.endsWith(".bak")) ?? [];
  listed.set(folder, names);
  return names.filter((name) => name.startsWith(prefix)).map((name) => join(folder, name));
}

/** The backups whose notebook is gone, in the folders that {@link lastGoodCopiesOf} has listed. */
export function orphanedBackupsIn(listed: ReadonlyMap<string, readonly string[]>): string[] {
  const backups = [...listed].flatMap(([folder, names]) =>
    names.filter((name) => /(?<!\.good-[\da-f]{12})\.ipynb\.bak$/i.test(name)).map((name) => join(folder, name))
  );
  return backups.filter((backup) => !isTaken(backup.slice(0, -".bak".length)) && isTaken(backup));
}

function lastGoodPrefix(path: string): string {
  const name = basename(path).replace(/\.ipynb$/i, "");
  return `${Buffer.byteLength(name) > LONGEST_STEM_BYTES - 10 ? hashedName(name) : name}.good-`;
}

/** `undefined` if there is none to read. A link is none of ours, and might lead out of the roots. */
export function readCopy(path: string): Snapshot | undefined {
  return ifPossible(() => Deno.lstatSync(path))?.isFile ? unlessRefused(() => Snapshot.read(path)) : undefined;
}

/** Tells a backup that we left from a file that someone has put there since, without reading it. */
export function stampOf({ size, mtime }: Deno.FileInfo): string {
  return `${size} ${Number(mtime)}`;
}
