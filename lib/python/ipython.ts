/** Parses IPython: each magic is masked as the number 0, and the rest is Python. */
import { endOfLine } from "../text/lines.ts";
import type { Replacement } from "../text/replacement.ts";
import type { Excerpt } from "./excerpt.ts";
import { PythonSyntaxError } from "./limits.ts";
import { LogicalLine } from "./logical_line.ts";
import { cellMagic, isAutomagic, lineMagic, type Magic, misplaced, shellLine } from "./magics.ts";
import type { Parser, Tree } from "./parser.ts";

export interface Parsed {
  readonly tree: Tree;
  /** By the offset in the source of the 0 that stands for each. */
  readonly magics: ReadonlyMap<number, Magic>;
}

const CELL_MAGIC = /^%%(?!\w+\?)/;
const FIRST_CODE = /^[ \t]*[^\s#]/m;
/** Databricks gives a cell another language with a single `%`. */
const OTHER_LANGUAGE = /^%(?:md|md-sandbox|scala|r|sql|sh|fs)(?!\S)/;
const HELP = /^(?:\?\??([^?]*)|(.*[\w*\]\P{ASCII}])\?\??)$/su;
/** A word, and then nothing or what looks like a command's argument. */
const COMMAND = /^(\w+)(?:$|[ \t]+(?:[\w"'$~.{]|[-/*](?![\s=/*])|\/$))/;

/** Throws a `PythonSyntaxError` or an `Unreadable`. */
export function parseIPython(source: Excerpt, parse: Parser): Parsed {
  const code = tidy(source);
  const start = Math.max(code.text.search(FIRST_CODE), 0);
  const firstLine = code.slice(start, endOfLine(code.text, start));
  const asCellMagic = (marks: number): Parsed => {
    let magic = cellMagic(firstLine.slice(marks), code.slice(start + firstLine.text.length + 1));
    if (marks === 2 && code.text.slice(0, start).includes("#")) magic = misplaced(magic, firstLine, "a comment");
    const tree = parse(code.edit([{ start: 0, end: code.text.length, text: "0" }]));
    return { tree, magics: new Map([[code.origin(0), magic]]) };
  };
  if (CELL_MAGIC.test(firstLine.text)) return asCellMagic(2);
  const language = OTHER_LANGUAGE.exec(firstLine.text)?.[0];
  if (language === firstLine.text.trim()) return asCellMagic(1);
  try {
    return parseLines(code, parse);
  } catch (error) {
    if (language && error instanceof PythonSyntaxError) return asCellMagic(1);
    throw error;
  }
}

/** One line that holds no magic. `undefined` if it is not Python. */
export function parsePlainLine(source: Excerpt, parse: Parser): Tree | undefined {
  const line = source.replace(/^\s+/g);
  try {
    return parse(line.edit(new LogicalLine(line.text, 0).rewrites));
  } catch (error) {
    if (error instanceof PythonSyntaxError) return undefined;
    throw error;
  }
}

/** Takes off what IPython takes off pasted code: prompts, and the first line's indent. */
function tidy(source: Excerpt): Excerpt {
  let code = source.replace(/^\ufeff|\r(?=\n)/g).replace(/\r/g, "\n").replace(/^[ \t\f]*\f/gm).replace(/\f/g, " ");
  if (/^\s*In \[\d+\]: /.test(code.text)) code = code.replace(/^(?: *In \[\d+\]: | *\.{3,}: ?)/gm);
  else if (/^[ \t]*>>>/m.test(code.text.split(/"""|'''/, 1)[0]!)) code = code.replace(/^[ \t]*(?:>>>|\.\.\.) ?/gm);
  const indent = FIRST_CODE.exec(code.text)?.[0].slice(0, -1);
  return indent ? code.replace(new RegExp(`^[ \\t]{1,${indent.length}}`, "gm")) : code;
}

function parseLines(code: Excerpt, parse: Parser): Parsed {
  const { text } = code;
  const rewrites: Replacement[] = [];
  const magics = new Map<number, Magic>();
  const mask = (start: number, end: number, magic: Magic): number => {
    rewrites.push({ start, end, text: "0" });
    magics.set(code.origin(start), magic);
    return end;
  };
  const maskEscaped = (start: number): number => {
    const end = endOfCommand(text, start);
    return mask(start, end, escapedMagic(code.slice(start, end).replace(/\\\n/g, " ")));
  };

  for (let at = 0; at < text.length; at++) {
    while (text[at] === " " || text[at] === "\t") at++;
    if (/[!%?,;/]/.test(text[at] ?? "")) {
      at = maskEscaped(at);
      continue;
    }
    const end = endOfCommand(text, at);
    const bare = bareMagic(code.slice(at, end), parse);
    if (bare) {
      at = mask(at, end, bare);
      continue;
    }
    const line = new LogicalLine(text, at);
    const [unclosed] = line.open;
    if (unclosed !== undefined) {
      throw new PythonSyntaxError(`'${text[unclosed]}' was never closed`, code.origin(unclosed));
    }
    for (const rewrite of line.rewrites) rewrites.push(rewrite);
    at = line.assignsMagic ? maskEscaped(line.end) : line.end;
  }
  return { tree: parse(code.edit(rewrites)), magics };
}

/** A backslash continues a command on the next line. */
function endOfCommand(text: string, start: number): number {
  let end = endOfLine(text, start);
  while (end < text.length && text[end - 1] === "\\") end = endOfLine(text, end + 1);
  return end;
}

function escapedMagic(line: Excerpt): Magic {
  const { text } = line;
  if (text.startsWith("!")) return shellLine(line);
  if (CELL_MAGIC.test(text)) return misplaced(lineMagic(line.slice(2)), line, "code");
  if (text.startsWith("%")) return lineMagic(line.slice(text.startsWith("%%") ? 2 : 1));
  // The other escapes call a function: `/f a b`, `,f a b` and `;f a b`.
  return helpMagic(line) ?? { text, actions: [{ kind: "guess", text }] };
}

function helpMagic(line: Excerpt): Magic | undefined {
  const text = line.text.trimEnd();
  const [, after, before] = HELP.exec(text) ?? [];
  const subject = after ?? before;
  if (subject === undefined) return undefined;
  const start = after === undefined ? 0 : text.length - after.length;
  return { text, actions: [{ kind: "expand", code: line.slice(start, start + subject.length) }] };
}

/** `x?`, or a magic without its `%`. */
function bareMagic(line: Excerpt, parse: Parser): Magic | undefined {
  const text = line.text.trimEnd();
  if (text.endsWith("?") && !/#|"""|'''/.test(text)) return helpMagic(line);
  const name = COMMAND.exec(text)?.[1];
  if (name === undefined || !isAutomagic(name)) return undefined;
  const goesOn = new LogicalLine(text, 0).open.length > 0 || /"""|'''/.test(text);
  if (goesOn) return undefined;
  if (!parsePlainLine(line, parse)) return lineMagic(line.replace(/\\\n/g, " "));
  // `ls -l` is a subtraction if there is a variable `ls`, and no fault if there is none.
  return /[=;]/.test(text) ? undefined : { text: "", actions: [{ kind: "expand", code: line }] };
}
