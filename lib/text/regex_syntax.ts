/** Compiling a user's regex, which may be written in the habits of Python or grep. */
import { NbEditError } from "../base/error.ts";
import { argument, say } from "../base/words.ts";
import { quote } from "./excerpts.ts";

/** What JavaScript's older syntax would take for plain letters, and so match something else without a word. */
const MISREAD = /\\u\{|\\x\{|\\(?![bBcdDfknrsStuvwWx])[a-zA-Z]|\[:[a-z]+:\]|\{,\d+\}/y;

export interface RegexSource {
  readonly body: string;
  /** Whether it compiles with the flag `u`. */
  readonly isUnicode: boolean;
}

/** Unicode mode refuses spellings that other languages take, such as `\_` or a lone `{`. */
export function readRegex(query: string): RegexSource {
  const body = query.replace(/\\([^])/gu, (escape, character: string) => {
    return /[a-zA-Z\d]/.test(character) ? escape : RegExp.escape(character);
  });
  const unicodeFault = faultOf(body, "u");
  if (unicodeFault === undefined) return { body, isUnicode: true };
  const olderFault = faultOf(body, "");
  if (olderFault !== undefined) throw badPattern(query, olderFault);
  const misread = firstMisread(body);
  if (misread === undefined) return { body, isUnicode: false };
  throw badPattern(
    query,
    /^\\[pPu]/.test(misread)
      ? `${unicodeFault} (beside ${misread}, escape each literal bracket, and a - in a class)`
      : `JavaScript has no ${misread}`,
  );
}

export function badPattern(query: string, reason: string): NbEditError {
  return new NbEditError("bad_pattern", `${quote(query)} is not a valid regular expression: ${reason}.`, {
    remedy: say`Use JavaScript's syntax, or leave ${argument("regex")} out.`,
  });
}

/** The engine's message without the pattern, which it repeats in full. */
export function reasonOf(error: SyntaxError): string {
  return error.message.split(": ").at(-1) ?? "";
}

function faultOf(body: string, flags: string): string | undefined {
  try {
    new RegExp(body, flags);
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return reasonOf(error);
    throw error;
  }
}

function firstMisread(body: string): string | undefined {
  for (let at = 0; at < body.length; at += body[at] === "\\" ? 2 : 1) {
    MISREAD.lastIndex = at;
    const match = MISREAD.exec(body);
    if (match) return match[0];
  }
  return undefined;
}
