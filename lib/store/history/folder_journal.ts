/**
 * Which notebooks each write to a folder reached. The changes themselves are steps in those notebooks' histories, so
 * that each can also be undone alone. An entry is written before the first swap, and so outlasts a kill.
 * @module
 */
import { join } from "node:path";
import { hashedName } from "../digest.ts";
import { attempt, ifReachable, isSystemError, namesIn, removeIfPresent, writePrivate } from "../files.ts";
import { stateFolders } from "../state_folder.ts";

/** Over all folders. */
const MOST_ENTRIES = 100;
/** An entry's name starts with its number, and ends so once every notebook has been written. */
const ENTRY_NAME = /^(\d{15})-([0-9a-f]{32})-([0-9a-f-]{36})(\.whole)?$/;

export interface FolderWrite {
  /** The steps that belong to it carry this, or a name that ends in it. */
  readonly batch: string;
  readonly notebooks: readonly JournalledNotebook[];
  /** If not, the write was killed, or comes from a release that did not say. */
  readonly isWhole: boolean;
  /** When its entry was written, in milliseconds. */
  readonly time: number;
}

export interface JournalledNotebook {
  /** The way to its real path from the folder. */
  readonly path: string;
  /** The rev that the write is to give it. */
  readonly rev: string;
}

export interface PendingFolderWrite {
  confirm(): void;
  withdraw(): void;
}

/** Notes a write to the folder at a real path. `batch` is a UUID. */
export function journalWrite(
  folder: string,
  { batch, notebooks }: Pick<FolderWrite, "batch" | "notebooks">,
): PendingFolderWrite {
  const entries = allEntries();
  const number = String(Number(entries.at(-1)?.number ?? 0) + 1).padStart(15, "0");
  let failure: unknown = new Deno.errors.NotFound("there is no state folder");
  for (const state of stateFolders({ toWrite: true })) {
    const path = join(journalIn(state), `${number}-${hashedName(folder)}-${batch}`);
    try {
      Deno.mkdirSync(journalIn(state), { recursive: true, mode: 0o700 });
      writePrivate(path, [new TextEncoder().encode(JSON.stringify(notebooks))]);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      attempt(() => removeIfPresent(path));
      failure = error;
      continue;
    }
    const confirm = (): void => {
      Deno.renameSync(path, path + ".whole");
      for (const old of entries.slice(0, 1 - MOST_ENTRIES)) attempt(() => removeIfPresent(old.path));
    };
    return { confirm, withdraw: () => removeIfPresent(path) };
  }
  throw failure;
}

/** Newest first. */
export function* writesTo(folder: string): Generator<FolderWrite> {
  const key = hashedName(folder);
  for (const { path, batch, isWhole } of allEntries().filter((entry) => entry.key === key).reverse()) {
    const text = Deno.readTextFileSync(path);
    // An entry that a kill cut short has reached no notebook.
    if (!text.endsWith("}]")) continue;
    yield { batch, isWhole, time: Number(Deno.statSync(path).mtime), notebooks: JSON.parse(text) };
  }
}

interface JournalEntry extends Pick<FolderWrite, "batch" | "isWhole"> {
  readonly number: string;
  /** Stands for the folder. */
  readonly key: string;
  readonly path: string;
}

/** Oldest first. */
function allEntries(): JournalEntry[] {
  const entries: JournalEntry[] = [];
  for (const state of stateFolders({ toWrite: false })) {
    for (const name of ifReachable(() => namesIn(journalIn(state))) ?? []) {
      const [, number, key, batch, whole] = ENTRY_NAME.exec(name) ?? [];
      if (number && key && batch) {
        entries.push({ number, key, batch, isWhole: !!whole, path: join(journalIn(state), name) });
      }
    }
  }
  return entries.sort((a, b) => Number(a.number) - Number(b.number));
}

function journalIn(stateFolder: string): string {
  return join(stateFolder, "folders-v1");
}
