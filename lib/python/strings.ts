/** Python's strings as patterns find them, for code that need not parse and whose lines may end in CRLF. */

const TRIPLE = /"""[^]*?"""|'''[^]*?'''/.source;
const DOUBLE = /"(?:\\\r\n|\\[^]|[^"\\\n])*"/.source;
const SINGLE = /'(?:\\\r\n|\\[^]|[^'\\\n])*'/.source;

export const STRING = `${TRIPLE}|${DOUBLE}|${SINGLE}`;
/** The same with the last quote optional, so that a string which is left open reaches the end of its line. */
export const STRING_OR_OPEN = `${TRIPLE}|${DOUBLE}?|${SINGLE}?`;

/** The letter of a `\n` or `\t` is no part of the word after it. */
export function withEscapesAsSpaces(string: string): string {
  return string.replace(/\\[nt]/g, " ");
}
