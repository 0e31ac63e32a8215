import { dirname } from "node:path";
import { Content } from "../base/content.ts";
import { checkNameFree, createFile } from "../store/commit.ts";
import { withLock } from "../store/lock.ts";
import { explain } from "../store/system_errors.ts";
import type { Reader } from "./reading.ts";

/** Makes a file at a real path, and the folders that lead to it. It appears whole, and never over another. */
export async function saveNew(reader: Reader, path: string, bytes: Uint8Array): Promise<void> {
  checkNameFree(path);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw explain(error, `make the folder ${dirname(path)}`);
  }
  const options = { warn: (warning: string) => reader.warn(warning), signal: reader.call.caller.signal };
  await withLock(path, () => createFile(path, Content.of(bytes), options), options);
}
