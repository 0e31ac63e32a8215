/** A cell's images as files, named alike by `export_notebook` and by `read-output --save`. */
import { parse } from "node:path";
import type { StoredImage } from "../../notebook/outputs/images.ts";
import { windowOf } from "../../text/excerpts.ts";
import type { NamedBytes } from "../../workspace/workspace.ts";

/** Only this much of the notebook's name is used, so that an image's name fits any disk. */
const LONGEST_STEM = 50;

/**
 * The file for image `at` of cell `index` of the notebook at `path`, or `undefined` if its data is no image. An
 * attachment's own name is not used, since the notebook chooses it and it could lead out of the folder.
 */
export function imageFile(path: string, index: number, at: number, { decode }: StoredImage): NamedBytes | undefined {
  const stem = path === "-" ? "cell" : windowOf(parse(path).name, 0, LONGEST_STEM);
  const image = decode();
  return image && { name: `${stem}-${index}-${at + 1}.${image.extension}`, bytes: image.bytes };
}
