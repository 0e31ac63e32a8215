/** The comments by which Flake8 and Ruff are told that a name may be undefined. */

import { endOfLine } from "../text/lines.ts";

const ON_LINE = /#\s*noqa\b(?:\s*:\s*([A-Z]+\d*(?:[\s,]+[A-Z]+\d+)*))?/i;
const FOR_FILE = /^\s*#\s*(?:ruff|flake8)\s*:\s*noqa\b(?:[ \t]*:(.*))?/im;
const UNDEFINED_NAME = "F821";

/** Whether the line that holds `offset` has such a comment. */
export function excusesNames(source: string, offset: number): boolean {
  return excusesUndefinedNames(ON_LINE.exec(source.slice(offset, endOfLine(source, offset))));
}

export function excusesFileOfNames(source: string): boolean {
  return source.includes("noqa") && excusesUndefinedNames(FOR_FILE.exec(source));
}

/** A code such as `F8` stands for all that begin with it. A comment without a code excuses everything. */
function excusesUndefinedNames(comment: RegExpExecArray | null): boolean {
  if (!comment) return false;
  const codes = comment[1]?.toUpperCase().match(/[A-Z]+\d*/g);
  return !codes || codes.some((code) => UNDEFINED_NAME.startsWith(code));
}
