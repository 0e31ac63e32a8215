import { Buffer } from "node:buffer";
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import { quote } from "../../text/excerpts.ts";

/** How each format starts, read as Latin-1. */
const SIGNATURES = new Map([
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
]);

export interface Image {
  readonly mimeType: string;
  readonly bytes: Uint8Array;
}

export interface StoredImage {
  /** Where in the cell it is. */
  readonly label: string;
  /** `undefined` if the data is not base64, or no image. A model's API fails the whole request for such a one. */
  readonly decode: () => Image | undefined;
}

/** The images of a cell's outputs and attachments. Where a bundle has one in several formats, the first. */
export function imagesOf(cell: Cell): StoredImage[] {
  const bundles: [string, Json | undefined][] = [
    ...cell.outputs.map((output, at): [string, Json | undefined] => [`output ${at}`, output.get("data")]),
    ...[...cell.attachments].map(([name, bundle]): [string, Json] => [`attachment ${quote(name)}`, bundle]),
  ];
  return bundles.flatMap(([label, bundle]) => {
    const data = [...SIGNATURES.keys()].map((mime) => bundle?.get(mime)).find(Boolean);
    return data ? { label, decode: () => decodeImage(data) } : [];
  });
}

function decodeImage(data: Json): Image | undefined {
  const base64 = readMultiline(data).replace(/\s+/g, "").replace(/={1,2}$/, "");
  if (/[^A-Za-z0-9+/]/.test(base64) || base64.length % 4 === 1) return undefined;
  const bytes = Buffer.from(base64, "base64");
  // The content decides the type: a JPEG stored as image/png is common, and APIs refuse the mismatch.
  const start = bytes.toString("latin1", 0, 12);
  const mimeType = [...SIGNATURES].find(([, signature]) => signature.test(start))?.[0];
  return mimeType ? { mimeType, bytes } : undefined;
}
