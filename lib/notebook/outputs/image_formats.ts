/** What an image's own bytes say about it. The name or the type that it is stored under is often wrong. */
import type { Buffer } from "node:buffer";
import { asBuffer } from "../../json/bytes.ts";

export type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp" | "image/svg+xml";

export interface PixelSize {
  readonly width: number;
  readonly height: number;
}

/** Without the dot. */
export const EXTENSIONS: Readonly<Record<ImageType, string>> = {
  "image/png": "png",
  "image/jpeg": "jpeg",
  "image/gif": "gif",
  "image/webp": "webp",
  "image/svg+xml": "svg",
};

/** How each binary format starts, read as Latin-1. */
const SIGNATURES = new Map<ImageType, RegExp>([
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
]);

/** One of the things that may stand before an XML document's first element. */
const XML_PROLOGUE_ITEM = /\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>/isy;
const LONGEST_XML_PROLOGUE = 64 * 1024;

/** `undefined` if the bytes are no image of a format that notebooks show. */
export function imageTypeOf(bytes: Uint8Array): ImageType | undefined {
  const start = asBuffer(bytes).toString("latin1", 0, 12);
  for (const [type, signature] of SIGNATURES) if (signature.test(start)) return type;
  return isSvg(bytes) ? "image/svg+xml" : undefined;
}

/** `undefined` for an SVG, and if the header is damaged or gives no area. */
export function pixelSizeOf(bytes: Uint8Array): PixelSize | undefined {
  try {
    const size = readSize(asBuffer(bytes));
    return size && size.width > 0 && size.height > 0 ? size : undefined;
  } catch (error) {
    // The header is cut off.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function isSvg(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes.subarray(0, LONGEST_XML_PROLOGUE));
  let firstElement = XML_PROLOGUE_ITEM.lastIndex = 0;
  while (XML_PROLOGUE_ITEM.test(text)) firstElement = XML_PROLOGUE_ITEM.lastIndex;
  return /^<(\w+:)?svg[\s/>]/.test(text.slice(firstElement));
}

function readSize(bytes: Buffer): PixelSize | undefined {
  switch (imageTypeOf(bytes)) {
    case "image/png":
      if (bytes.toString("latin1", 12, 16) !== "IHDR") return undefined;
      return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
    case "image/gif":
      return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
    case "image/jpeg":
      return jpegSize(bytes);
    case "image/webp":
      return webpSize(bytes);
    default:
      return undefined;
  }
}

/** Walks the segments to the frame header. A search for its marker would find that of an embedded thumbnail. */
function jpegSize(bytes: Buffer): PixelSize | undefined {
  for (let at = 2; bytes[at] === 0xff;) {
    const marker = bytes.readUInt8(at + 1);
    const isFrameHeader = marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrameHeader) return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
    const isPadding = marker === 0xff;
    at += isPadding ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return undefined;
}

/** The first chunk is a lossy frame, a lossless frame or the extended header, and each packs the size its own way. */
function webpSize(bytes: Buffer): PixelSize | undefined {
  switch (bytes.toString("latin1", 12, 16)) {
    case "VP8 ":
      return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff };
    case "VP8L": {
      const bits = bytes.readUInt32LE(21);
      return { width: (bits & 0x3fff) + 1, height: (bits >>> 14 & 0x3fff) + 1 };
    }
    case "VP8X":
      return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 };
    default:
      return undefined;
  }
}
