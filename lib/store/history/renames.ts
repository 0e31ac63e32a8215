/**
 * Finds the history of a notebook that was renamed or moved, by its content. An index names the folders that have left
 * each version. It is only a hint, and is made anew when it is missing.
 * @module
 */
import { basename, dirname, join } from "node:path";
import { attempt, ifPossible, isTaken } from "../files.ts";
import { History } from "./history.ts";
import { hasNote } from "./notes.ts";
import { stepFoldersIn } from "./step_folder.ts";

/** Content that so many notebooks have had tells nothing about where one came from. */
const MOST_CANDIDATES = 20;

/** Marks a history that has followed its notebook already, at the version with this digest. */
export const followedNote = (digest: string): string => `followed ${digest}`;

export function indexPath(root: string): string {
  return join(root, "last-versions");
}

export function noteLastVersion(folder: string, digest: string): void {
  attempt(() =>
    Deno.writeTextFileSync(indexPath(dirname(folder)), lineOf(folder, digest), { append: true, create: false })
  );
}

/** The histories whose last version has this digest, and whose notebook is gone. */
export function orphansAt(root: string, digest: string, { mayWrite }: { readonly mayWrite: boolean }): History[] {
  const index = ifPossible(() => Deno.readTextFileSync(indexPath(root))) ?? makeIndex(root, mayWrite);
  const names = new Set(
    Array.from(index.matchAll(new RegExp(`${shortened(digest)} ([\\da-f]{32})`, "g")), ([, name]) => name!),
  );
  if (names.size > MOST_CANDIDATES) return [];
  return Array.from(names, (name) => new History(join(root, name))).filter((history) => {
    const path = pathOf(history);
    return history.lastEvent?.after === digest && path !== undefined && !isTaken(path) &&
      !hasNote(history.folder, followedNote(digest));
  });
}

/** Where the notebook was, if its steps say so. */
export function pathOf(history: History): string | undefined {
  const newest = history.steps.at(-1);
  return newest && history.headerOf(newest)?.path;
}

function makeIndex(root: string, mayWrite: boolean): string {
  let index = "";
  for (const folder of ifPossible(() => stepFoldersIn(root)) ?? []) {
    const digest = new History(folder).lastEvent?.after;
    if (digest !== undefined) index += lineOf(folder, digest);
  }
  if (mayWrite) attempt(() => Deno.writeTextFileSync(indexPath(root), index, { createNew: true, mode: 0o600 }));
  return index;
}

function lineOf(folder: string, digest: string): string {
  return `${shortened(digest)} ${basename(folder)}\n`;
}

function shortened(digest: string): string {
  return digest.slice(0, 16);
}
