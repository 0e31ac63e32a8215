/**
 * One slot for each notebook, with the version whose outputs git's filter stripped last. The filter runs for every
 * `git status`, so this is kept apart from the history, whose steps it would push out. A slot needs no lock.
 * @module
 */
import { dirname, join } from "node:path";
import { readCopy } from "./copies.ts";
import { hashedName } from "./digest.ts";
import { attempt, lstatIfPresent, namesIn, removeIfPresent, writePrivate } from "./files.ts";
import type { Pieces } from "./pieces.ts";
import { stateFolder, stateFolders } from "./state_folder.ts";

const FOLDER = "stripped-v1";
/** For all slots together. Those that were written longest ago go first. */
const MOST_BYTES = 2 ** 30;

/** The places where the slot of the notebook at this real path may be. */
export function slotsOf(notebookPath: string): string[] {
  return Array.from(stateFolders({ toWrite: false }), (state) => slotIn(state, notebookPath));
}

export function readSlot(notebookPath: string): Uint8Array | undefined {
  for (const slot of slotsOf(notebookPath)) {
    const copy = readCopy(slot);
    if (copy) return copy.bytes;
  }
  return undefined;
}

export function writeSlot(notebookPath: string, pieces: Pieces): void {
  const slot = slotIn(stateFolder(), notebookPath);
  const partial = `${slot}.${Deno.pid}.new`;
  Deno.mkdirSync(dirname(slot), { recursive: true, mode: 0o700 });
  try {
    writePrivate(partial, pieces);
    Deno.renameSync(partial, slot);
  } finally {
    attempt(() => removeIfPresent(partial));
  }
}

/** Holds the slots to their limit. The newest stays whatever its size. */
export function trimSlots(mostBytes: number = MOST_BYTES): void {
  const folder = join(stateFolder(), FOLDER);
  const slots = namesIn(folder).flatMap((name) => {
    const info = lstatIfPresent(join(folder, name));
    return info ? { path: join(folder, name), size: info.size, time: Number(info.mtime) } : [];
  });
  let total = 0;
  for (const [rank, { path, size }] of slots.sort((a, b) => b.time - a.time).entries()) {
    total += size;
    if (rank > 0 && total > mostBytes) removeIfPresent(path);
  }
}

function slotIn(state: string, notebookPath: string): string {
  return join(state, FOLDER, hashedName(notebookPath));
}
