/** The whole copies that stand beside a notebook. */
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { hashedName } from "./digest.ts";
import { LONGEST_STEM_BYTES } from "./files.ts";
import { Snapshot } from "./snapshot.ts";

/** The name holds the rev, so that no copy takes another's place, and ends as the backup's does, for `.gitignore`. */
export function lastGoodPath(path: string, digest: string): string {
  const name = basename(path).replace(/\.ipynb$/i, "");
  const stem = Buffer.byteLength(name) > LONGEST_STEM_BYTES - 10 ? hashedName(name) : name;
  return join(dirname(path), `${stem}.good-${digest.slice(0, 12)}.ipynb.bak`);
}

/** `undefined` if there is none to read. A link is none of ours, and might lead out of the roots. */
export function readCopy(path: string): Snapshot | undefined {
  try {
    return Deno.lstatSync(path).isFile ? Snapshot.read(path) : undefined;
  } catch {
    return undefined;
  }
}
