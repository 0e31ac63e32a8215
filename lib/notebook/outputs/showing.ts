/** Which images a model may be shown. Its API refuses the whole request for a bad one, and so every later request. */
import { argument, say, type Words } from "../../base/words.ts";
import { pixelSizeOf } from "./image_formats.ts";
import type { Image } from "./images.ts";

const MOST_PIXELS_A_SIDE = 8000;

/** Why the image must not be sent, to follow "not shown, as"; `undefined` if it may be. */
export function whyNotShown({ mimeType, bytes }: Image): Words | undefined {
  if (mimeType === "image/svg+xml") return say`it is an SVG; ${argument("mime", mimeType)} reads its text`;
  const size = pixelSizeOf(bytes);
  if (!size) return `its header (${mimeType}) is damaged, and gives no size`;
  if (Math.max(size.width, size.height) <= MOST_PIXELS_A_SIDE) return undefined;
  return `${size.width} x ${size.height} pixels is over the limit of 8,000 a side; plot it smaller to see it`;
}
