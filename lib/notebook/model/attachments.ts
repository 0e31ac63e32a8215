/** How Markdown refers to a cell's attachments: `attachment:NAME`, with the name plain or percent-encoded. */
import type { Cell } from "./cell.ts";
import { proseLines } from "../../text/markdown.ts";

/** The target of a link, of a link definition, or of an HTML attribute. */
const REFERENCE = /(?:\]\(\s?<?|\]: ?<?|=["']?)(attachment:[^\n]{1,300}?)(?=[)"'>]|$)/gm;

export function refersTo(source: string, name: string): boolean {
  return referencePattern(name).test(source);
}

export function renameReferences(source: string, name: string, newName: string): string {
  return source.replace(
    referencePattern(name),
    (_, spelt: string) => `attachment:${spelt === name ? newName : encodeURI(newName.toWellFormed())}`,
  );
}

/** The names that the source refers to, outside code, and that the cell does not hold. */
export function missingAttachments(cell: Cell): string[] {
  if (cell.type !== "markdown" || !cell.source.includes("attachment:")) return [];
  const prose = proseLines(cell.source).join("\n").replace(/`[^`\n]*`/g, "");
  const held = [...cell.attachments.keys()].map((name) => referencePattern(name, "y"));
  const missing = [...prose.matchAll(REFERENCE)].filter((match) =>
    !held.some((pattern) => {
      pattern.lastIndex = match.index + match[0].length - match[1]!.length;
      return pattern.test(prose);
    })
  );
  return [...new Set(missing.map((match) => match[1]!.slice("attachment:".length).trim()))];
}

/** The ways in which a link may spell the name. */
export function spellingsOf(name: string): string[] {
  return [name, encodeURI(name.toWellFormed()), encodeURIComponent(name.toWellFormed())];
}

function referencePattern(name: string, flags = "g"): RegExp {
  return new RegExp(`attachment:(${spellingsOf(name).map(RegExp.escape).join("|")})(?=[\\s)"'>]|$)`, flags);
}

/** `name` or, while that is taken, `plot-2.png`, `plot-3.png` and so on for `plot.png`. */
export function freeAttachmentName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) {
    free = name.replace(/(\.[^.]*)?$/, (extension) => `-${number}${extension}`);
  }
  return free;
}
