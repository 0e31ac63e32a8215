import type { Content } from "../base/content.ts";
import { replaceFile } from "../store/commit.ts";
import { withLock } from "../store/lock.ts";
import { checkFile, Snapshot } from "../store/snapshot.ts";
import type { Reader } from "./reading.ts";

/** Replaces any file's content whole, with no backup, history or pair. For files that git owns and keeps. */
export async function writeBare(reader: Reader, given: string, change: (bytes: Uint8Array) => Content): Promise<void> {
  const path = reader.call.reach.resolve(given);
  checkFile(path, true);
  await withLock(path, async () => {
    const snapshot = Snapshot.read(path, { toWrite: true });
    const content = change(snapshot.bytes);
    if (content.equals(snapshot.bytes)) return;
    const { warning } = await replaceFile(snapshot, content.relativeTo(snapshot.bytes), { backup: false });
    if (warning) reader.warn(warning);
  }, { warn: (warning) => reader.warn(warning) });
}
