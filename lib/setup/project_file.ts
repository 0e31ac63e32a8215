/** The text files that `setup` writes into a project, with the same care as a notebook. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { changeFile } from "../store/change_file.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";

/** Gives `change` the file's text, which is empty if there is no file, and stores the `text` of what that returns. */
export async function rewriteText<Made extends { readonly text: string }>(
  file: string,
  change: (text: string) => Made,
): Promise<Made & { isChanged: boolean }> {
  try {
    Deno.mkdirSync(dirname(file), { recursive: true });
    const { made, content } = await changeFile(file, (bytes) => {
      const before = textOf(file, bytes);
      const made = change(before);
      return { made, content: made.text === before ? undefined : Content.of(new TextEncoder().encode(made.text)) };
    });
    return { ...made, isChanged: content !== undefined };
  } catch (error) {
    throw explain(error, `write ${file}`);
  }
}

export function readText(file: string): string {
  return textOf(file, Snapshot.read(file).bytes);
}

function textOf(file: string, bytes: Uint8Array | undefined): string {
  if (bytes && !isUtf8(bytes)) throw unusable(file, "it is not UTF-8");
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

export function unusable(
  file: string,
  reason: string,
  remedy = "Correct it and run setup again, or add --print and paste the entry.",
): NbEditError {
  return new NbEditError("bad_config", `${file} was left alone, because ${reason}.`, { remedy });
}
