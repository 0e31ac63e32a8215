/** The text files that `setup` writes into a project, with the same care as a notebook. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { createFile, replaceFile } from "../store/commit.ts";
import { lstatIfPresent } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";

/** Gives `change` the file's text, which is empty if there is no file, and stores the result. Tells if that differs. */
export async function changeText(file: string, change: (text: string) => string): Promise<boolean> {
  try {
    Deno.mkdirSync(dirname(file), { recursive: true });
    return await withLock(file, async () => {
      const old = lstatIfPresent(file) && Snapshot.read(file, { toWrite: true });
      if (old && !isUtf8(old.bytes)) throw unusable(file, "it is not UTF-8");
      const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(old?.bytes);
      const after = change(before);
      if (after === before) return false;
      const content = Content.of(new TextEncoder().encode(after));
      await (old ? replaceFile(old, content, { backup: false }) : createFile(file, content));
      return true;
    });
  } catch (error) {
    throw explain(error, `write ${file}`);
  }
}

export function unusable(
  file: string,
  reason: string,
  remedy = "Correct it and run setup again, or add --print and paste the entry.",
): NbEditError {
  return new NbEditError("bad_config", `${file} was left alone, because ${reason}.`, { remedy });
}
