/**
 * The white space and punctuation of a container. A new value takes them from its surroundings, so a file that
 * mixes styles gets, at each place, the style of that place.
 * @module
 */
import { decode, skipString, SPACE } from "./bytes.ts";
import type { Stored } from "./value.ts";

export interface Layout {
  /** After the opening bracket. */
  readonly lead: string;
  /** Between two entries, with the comma. */
  readonly separator: string;
  /** Between a key and its value, with the colon. */
  readonly colon: string;
  /** Before the closing bracket. */
  readonly tail: string;
}

/** The root's layout in a file that Jupyter wrote. */
export const JUPYTER_LAYOUT: Layout = { lead: "\n ", separator: ",\n ", colon: ": ", tail: "\n" };

/** The layout of a stored container. What it does not show comes from `usual`. */
export function readLayout(container: Stored, usual: Layout): Layout {
  const bytes = container.document.bytes;
  const [first, second] = container.firstEntries(2);
  if (!first) return usual;
  const lead = decode(bytes, container.start + 1, first.label);
  const tail = decode(bytes, endOfContent(container), container.end - 1);
  const colon = container.kind === "object"
    ? decode(bytes, skipString(bytes, first.label), first.labelEnd)
    : usual.colon;
  if (second) return { lead, separator: decode(bytes, second.gap, second.label), colon, tail };
  const separator = lead.includes("\n") ? commaOf(usual) + fromLastBreak(lead) : inlineSeparator({ ...usual, colon });
  return { lead, separator, colon, tail };
}

/** The offset after the last entry of a stored container. */
export function endOfContent({ document, end }: Stored): number {
  let at = end - 1;
  while (document.bytes[at - 1]! <= SPACE) at--;
  return at;
}

/** The layout of a new container inside one that has `outer`. */
export function nestedLayout(outer: Layout): Layout {
  if (!outer.lead.includes("\n")) return { lead: "", separator: inlineSeparator(outer), colon: outer.colon, tail: "" };
  const tail = fromLastBreak(outer.lead);
  const indent = indentOf(outer.lead);
  const outerIndent = indentOf(outer.tail);
  const lead = tail + (indent.startsWith(outerIndent) ? indent.slice(outerIndent.length) : indent.slice(0, 1));
  return { lead, separator: commaOf(outer) + lead, colon: outer.colon, tail };
}

function inlineSeparator({ separator, colon }: Layout): string {
  if (!separator.includes("\n")) return separator;
  return colon.endsWith(" ") ? ", " : ",";
}

/** Python 2 left a space after the comma at the end of each line. */
function commaOf({ separator }: Layout): string {
  return /^, \r?\n/.test(separator) ? ", " : ",";
}

function fromLastBreak(space: string): string {
  const at = space.lastIndexOf("\n");
  return space.slice(space[at - 1] === "\r" ? at - 1 : at);
}

function indentOf(space: string): string {
  return space.slice(space.lastIndexOf("\n") + 1);
}
