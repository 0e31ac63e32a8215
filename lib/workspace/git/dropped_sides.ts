/** Keeps a side of which a merge has left something out. A stash that is popped has no other copy. */
import { dirname } from "node:path";
import { Content } from "../../base/content.ts";
import { digestOf } from "../../store/digest.ts";
import { isSystemError } from "../../store/files.ts";
import { keepVersion } from "../../store/history/record.ts";
import { withLock } from "../../store/lock.ts";
import { isFolder } from "../../store/paths.ts";
import { explain } from "../../store/system_errors.ts";
import type { Call } from "../call.ts";
import { revOf } from "../notebook_file.ts";
import { Timeline } from "../timeline/timeline.ts";
import type { VersionToKeep } from "../workspace.ts";

/** Returns the version's rev, or `undefined` if the user has turned the history off. */
export async function keepInHistory(call: Call, version: VersionToKeep): Promise<string | undefined> {
  if (!call.settings.history) return undefined;
  const path = call.reach.resolve(version.path);
  const content = Content.of(version.bytes);
  const change = { path, old: undefined, content, digest: digestOf(content) };
  const keep = (): Promise<void> => {
    const timeline = new Timeline(call, path);
    if (!timeline.holds(change.digest.hex)) {
      keepVersion(timeline.history, { change, notes: { kind: "kept", summary: version.summary } });
    }
    return Promise.resolve();
  };
  try {
    // Git merges before it makes the folder that a side has moved the notebook to, and nobody can be writing there.
    await (isFolder(dirname(path)) ? withLock(path, keep) : keep());
  } catch (error) {
    throw isSystemError(error) ? explain(error, "write the undo history") : error;
  }
  return revOf(change.digest.hex);
}
