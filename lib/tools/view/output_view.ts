/** One cell's output, a window of characters at a time. */
import { argument } from "../../base/words.ts";
import { counted, lengthOf, listSome, windowOf } from "../../text/excerpts.ts";
import { byteLength } from "./page.ts";
import type { View } from "./reply.ts";

const PAGE_LENGTH = 8000;

export interface OutputPage {
  text: string;
  length: number;
  next_offset?: number;
  mime_types?: string[];
  images?: string[];
  next_image?: number;
  saved?: string[];
}

interface OutputData {
  readonly index: number;
  readonly whole: string;
  readonly offset: number;
  /** Whether to read from the end, or how many of the last lines. */
  readonly tail: boolean | number;
  /** The stored type that `whole` is, if one was asked for. */
  readonly mime: string | undefined;
  readonly types: string[];
  readonly imageNotes: string[];
  readonly nextImage: number | undefined;
  readonly saved: string[] | undefined;
}

export const OUTPUT_VIEW: View<OutputData, OutputPage> = {
  json(data) {
    const { offset, types, imageNotes, nextImage, saved } = data;
    const { length, available, read } = unreadPart(data);
    const count = Math.min(available, PAGE_LENGTH);
    return {
      text: read(count),
      length,
      ...(count < available && { next_offset: offset + count }),
      ...(types.length > 0 && { mime_types: types }),
      ...(imageNotes.length > 0 && { images: imageNotes }),
      ...(nextImage !== undefined && { next_image: nextImage }),
      ...(saved && { saved }),
    };
  },
  text(data, page) {
    const { index, offset, tail, mime, types, imageNotes, nextImage, saved = [] } = data;
    const { length, available, read } = unreadPart(data);
    page.add(`--- output of cell ${index}, ${counted(length, "character")}`, "heading");
    const notes = [...imageNotes, ...saved.map((path) => `saved ${path}`)];
    if (types.some((type) => type !== (mime ?? "text/plain"))) {
      notes.unshift(`${page.spell(argument("mime"))} reads any of: ${listSome(types)}`);
    }
    page.addPreamble(notes.map((note) => `[${note}]`), "dim");
    let count = Math.min(available, page.room);
    // A character has at most four bytes, so no step takes off more characters than it must.
    for (let excess; count > 0 && (excess = byteLength(read(count)) - page.room) > 0;) count -= Math.ceil(excess / 4);
    if (count > 0) page.add(read(count));
    // This call has saved all the images, so the next one would only make copies.
    const images = { first_image: nextImage, save: undefined };
    if (count < available) {
      const remainder = `${available - count} ${tail ? "earlier" : "more"} characters`;
      page.continueWith({ offset: offset + count, ...images }, remainder);
    } else if (nextImage !== undefined) page.continueWith({ offset: length, ...images }, "More images");
  },
};

interface UnreadPart {
  /** The length of the whole text. */
  readonly length: number;
  /** How many characters are left to read. */
  readonly available: number;
  readonly read: (count: number) => string;
}

function unreadPart({ whole, offset, tail }: OutputData): UnreadPart {
  const length = lengthOf(whole);
  const wanted = typeof tail === "number" && tail > 0 ? lengthOf(lastLines(whole, tail)) : length;
  return {
    length,
    available: Math.max(0, wanted - offset),
    read: (count) => windowOf(whole, tail ? Math.max(0, length - offset - count) : offset, count),
  };
}

/** A newline at the very end closes the last line, and does not start another. */
function lastLines(text: string, count: number): string {
  return text.split("\n").slice(text.endsWith("\n") ? -count - 1 : -count).join("\n");
}
