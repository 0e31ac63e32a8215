/** The images in a cell's outputs and attachments. */
import { Buffer } from "node:buffer";
import { encode } from "../../json/bytes.ts";
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import { EXTENSIONS, type ImageType, imageTypeOf } from "./image_formats.ts";

/** Where a bundle holds an image in several formats, the first of these stands for it. */
const PREFERRED: readonly ImageType[] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

export interface Image {
  readonly mimeType: ImageType;
  /** For a file's name, without the dot. */
  readonly extension: string;
  readonly bytes: Uint8Array;
}

export interface StoredImage {
  /** Where in the cell it is. */
  readonly label: string;
  /** The type that it is stored under, which its content may belie. */
  readonly storedAs: ImageType;
  /** `undefined` if the data is no image. */
  readonly decode: () => Image | undefined;
}

/** One image for each output and attachment that has any or, given `only`, that has one stored under that type. */
export function imagesOf(cell: Cell, only?: string): StoredImage[] {
  const types = PREFERRED.filter((type) => only === undefined || type === only);
  return bundlesOf(cell).flatMap(({ label, bundle }) => {
    const storedAs = types.find((type) => bundle.get(type));
    return storedAs ? { label, storedAs, decode: () => decodeImage(readMultiline(bundle.get(storedAs))) } : [];
  });
}

/** The image that stands for a bundle, if it has a sound one. */
export function imageIn(bundle: Json | undefined): Image | undefined {
  const storedAs = PREFERRED.find((type) => bundle?.get(type));
  return storedAs && decodeImage(readMultiline(bundle?.get(storedAs)));
}

/** The mime bundles of a cell's outputs, then those of its attachments. */
export function bundlesOf(cell: Cell): { label: string; bundle: Json }[] {
  const outputs = cell.outputs.flatMap((output, at) => {
    const bundle = output.get("data");
    return bundle ? { label: `output ${at}`, bundle } : [];
  });
  const attachments = Array.from(
    cell.attachments,
    ([name, bundle]) => ({ label: `attachment ${quote(name)}`, bundle }),
  );
  return [...outputs, ...attachments];
}

/** An output stores an SVG as text, and JupyterLab an attached one in base64, like every other image. */
export function decodeImage(stored: string): Image | undefined {
  const bytes = decodeBase64(stored) ?? encode(stored);
  // The content decides the type: a JPEG stored as image/png is common, and APIs refuse the mismatch.
  const mimeType = imageTypeOf(bytes);
  return mimeType && { mimeType, extension: EXTENSIONS[mimeType], bytes };
}

function decodeBase64(text: string): Uint8Array | undefined {
  const digits = text.replace(/\s+/g, "").replace(/={1,2}$/, "");
  return /[^A-Za-z0-9+/]/.test(digits) || digits.length % 4 === 1 ? undefined : Buffer.from(digits, "base64");
}
