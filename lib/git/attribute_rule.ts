/**
 * Our one line in `info/attributes`. It goes at the end, and taking it out gives the file as it was, also one without a
 * final newline. Git takes any encoding, so the user's lines stay bytes.
 * @module
 */
import { Buffer } from "node:buffer";

/** The name of our drivers in git's config. */
export const DRIVER = "nb-edit";

const OUR_RULE = new RegExp(`^\\*\\.ipynb( (diff|merge|filter)=${DRIVER})+\\s*$`);
const MADE_BY_US = "# Made by nb-edit setup git.";

export function attributeRule(hasFilter: boolean): string {
  const attributes = ["diff", "merge", ...hasFilter ? ["filter"] : []];
  return `*.ipynb ${attributes.map((name) => `${name}=${DRIVER}`).join(" ")}`;
}

/** `undefined` stands for no file. */
export function withRule(file: Uint8Array | undefined, rule: string): Buffer {
  const kept = joined(otherLines(file ?? Buffer.from(`${MADE_BY_US}\n`)));
  const isEnded = kept.length === 0 || kept.subarray(-1).toString() === "\n";
  return Buffer.concat([kept, Buffer.from(isEnded ? `${rule}\n` : `\n${rule}`)]);
}

/** `undefined` stands for no file, which is what remains of one that we made. */
export function withoutRule(file: Uint8Array | undefined): Buffer | undefined {
  if (!file) return undefined;
  const kept = otherLines(file);
  const rest = kept.filter((line) => line.toString().trim() !== MADE_BY_US);
  const wasOnlyOurs = rest.length < kept.length && rest.every((line) => line.length === 0);
  return wasOnlyOurs ? undefined : joined(rest);
}

/** The lines come without their newlines, and the last is empty if the file ends with one. */
function otherLines(file: Uint8Array): Buffer[] {
  const bytes = Buffer.from(file);
  const lines = [];
  let start = 0;
  for (let end = bytes.indexOf("\n"); end >= 0; end = bytes.indexOf("\n", start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...lines, bytes.subarray(start)].filter((line) => !OUR_RULE.test(line.toString()));
}

function joined(lines: readonly Buffer[]): Buffer {
  return Buffer.concat(lines.flatMap((line, at) => at === 0 ? [line] : [Buffer.from("\n"), line]));
}
