/** What shows in a source when a model, or a layer between it and us, has sent something else than it meant. */
import { argument, say, type Words } from "../../base/words.ts";
import { quote } from "../../text/excerpts.ts";
import { proseLines } from "../../text/markdown.ts";
import { missingAttachments } from "../model/attachments.ts";
import type { Cell } from "../model/cell.ts";

export interface Slip {
  readonly kind: string;
  /** The text that shows it. A slip with the same evidence before the write is not the write's. */
  readonly evidence: string;
  /** Continues a sentence that starts with the cell. */
  readonly complaint: Words;
}

/** Strings and comments, in which anything may stand, and the spelt-out escapes and fences outside them. */
const CODE_TOKEN =
  /"""(?:\\[^]|[^])*?(?:"""|$(?![^]))|'''(?:\\[^]|[^])*?(?:'''|$(?![^]))|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|(?:#|^[ \t]*[!%]|= *[!%]).*|\\.|^[ \t]*```/gm;
const QUOTED = /\\.|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/g;
const STATEMENT =
  String.raw`(?:(?:import|def|class|for|if|with|return|using|const|let|var|function) |from [\w.]+ import` +
  String.raw`|[\w.$\[\]]+ *(?:[-+*/]?=(?!=)|<-)|[A-Za-z_][\w.]*[(!]|# |[%!][a-z])`;
const BREAK_BEFORE_STATEMENT = new RegExp(String.raw`(?<!\\)\\n(?:\\t| )*${STATEMENT}`);
/** Stricter than a statement's start, since a list of data has items such as "for sale", "count(*)" and "a=1". */
const LINE_OF_CODE =
  /^(?:import [\w.]+(?:$|,| as )|from [\w.]+ import |(?:def|class|for|if|while|with) .*:$|[\w.$[\]]+ (?:[-+*/]?=|<-) |(?:print|library|\w+\.[\w.]+)\(|#+ |[%!][a-z])/;
/** A `\n` that stands as a word in a sentence is spoken of, and is no lost line break. */
const MENTIONED_BREAK = /(?<=[a-z] )(?:\\[rn])+(?= [a-z])/g;
/** A paragraph, heading or list item after `\n`. LaTeX has commands that start so, but they go on in lower case. */
const BREAK_BEFORE_BLOCK = /(?<!\\)\\n(?:(?:\\r)?\\n(?![a-z])|\\n[a-z]+ |#+ |[-*] |\d+\. )|^#+ .*?(?<!\\)\\n[A-Z]/;

/** JSON reads the start of these LaTeX commands as an escape, and so does Python's `\a` and `\v`. */
const ALWAYS_SUSPECT =
  // deno-lint-ignore no-control-regex
  /\x08[a-zA-Z]*|[\f\v][a-zA-Z]+|\x07(?:lpha|pprox|ngle|rc|st)|\r(?:ho|ight|angle|ceil|floor|m\b|ef\{)/g;
/** A tab or a newline is ordinary, so it counts only before the rest of a command, and beside other LaTeX. */
const SUSPECT_IN_LATEX =
  /\t(?:heta\b|heta_|imes\b|ext[a-z]*\{|ilde\b|frac\b|riangle\b)|\nabla\b|(?<=\$[^\s$][^$\n]{0,200}|\$)(?:\t(?:au|anh?|op?)|\n(?:eq|u|ot|otin))(?![a-z])(?=[^$\n]{0,200}\$)/g;
const ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
};

/** `language` is the notebook's, if it is known. */
export function slipsIn(cell: Cell, language: string | undefined): Slip[] {
  const { source, type } = cell;
  const serialised = serialisedSource(source.trim());
  if (serialised) return [serialised];
  return [
    ...type === "code" ? codeSlips(source, language) : [],
    ...type === "markdown" ? markdownSlips(source) : [],
    ...controlCharacters(source),
    ...missingAttachments(cell).map((name) => ({
      kind: "attachment",
      evidence: name,
      complaint: `links the attachment ${quote(name)}, which it does not hold, so no image will show.`,
    })),
  ];
}

function codeSlips(source: string, language = "python"): Slip[] {
  if (!/\\n|```|~~~/.test(source)) return [];
  const text = source.trim();
  if (/^(```|~~~[\w ]*\r?\n)/.test(text)) return [fence()];
  // Elsewhere a backslash may be an operator or part of a regex, and a cell magic may bring in any language.
  const slips = language === "python" && !/^%%/m.test(text) ? pythonSlips(text) : [];
  if (slips.length > 0 || text.includes("\n")) return slips;
  const unquoted = text.replace(QUOTED, (token, string?: string) => string ? '""' : token);
  const hidden = BREAK_BEFORE_STATEMENT.exec(
    unquoted.replace(/#.*/, (comment) => comment.replace(MENTIONED_BREAK, "")),
  );
  return hidden ? [speltBreak(hidden[0])] : [];
}

function pythonSlips(source: string): Slip[] {
  const slips: Slip[] = [];
  let openFieldEnd = -1;
  for (const { 0: token, index } of source.matchAll(CODE_TOKEN)) {
    // In f"{"\n".join(lines)}" the second quote opens a string, and closes none.
    if (/^["'][^]*\{[^}]*$/.test(token.slice(0, 500))) openFieldEnd = source.indexOf("}", index + token.length);
    if (token.trim() === "```") slips.push(fence());
    else if (token === "\\n" && index > openFieldEnd) slips.push(speltBreak(source.slice(index, index + 30)));
  }
  return slips;
}

function markdownSlips(source: string): Slip[] {
  const text = source.trim();
  if (text.includes("\n") || !text.includes("\\n")) return [];
  const prose = proseLines(text).join("").replace(/`[^`]*`|"[^"]*"/g, "");
  const hidden = BREAK_BEFORE_BLOCK.exec(prose.replace(MENTIONED_BREAK, ""));
  return hidden ? [speltBreak(hidden[0].slice(hidden[0].indexOf("\\n")))] : [];
}

function fence(): Slip {
  const complaint = "is code, but has a Markdown fence (```), which will not run. Send the code without the fence.";
  return { kind: "fence", evidence: "", complaint };
}

function speltBreak(following: string): Slip {
  const evidence = /^\\n(?:\\[nrt]| )*\w*/.exec(following)?.[0] ?? following;
  const complaint = `has a literal \\n (a backslash and an n) where a line break seems meant, at ${evidence}. ` +
    "It was escaped twice: send real newlines.";
  return { kind: "spelt_break", evidence, complaint };
}

function serialisedSource(text: string): Slip | undefined {
  if (!/^[[{"]/.test(text)) return undefined;
  const found = (what: string): Slip => ({
    kind: "serialised",
    evidence: what,
    complaint: say`holds ${what} as its text. Send as ${argument("source")} only the plain text of one cell.`,
  });
  if (/^\{\s*"/.test(text) && /"cells"\s*:\s*\[/.test(text) && /"(nbformat|cell_type)"\s*:/.test(text)) {
    return found("the JSON of a whole notebook");
  }
  if (/^(\[\s*)?\{\s*"/.test(text) && /"cell_type"\s*:/.test(text) && /"source"\s*:/.test(text)) {
    return found("the JSON of a notebook cell");
  }
  if (!/^(\[\s*["'][^]*\]|"[^\n]*")$/.test(text)) return undefined;
  const strings = Array.from(text.matchAll(QUOTED), ([token]) => token.slice(1, -1));
  const frame = text.replace(QUOTED, "").replace(/[\s,]/g, "");
  if (frame === "[]" && strings.some((item) => /\\n$/.test(item) || LINE_OF_CODE.test(item))) {
    return found("a JSON list of lines");
  }
  const isQuotedCode = frame === "" && strings.length === 1 && BREAK_BEFORE_STATEMENT.test(text);
  return isQuotedCode ? found("a JSON string, with its quotes and with \\n for each line break,") : undefined;
}

function controlCharacters(source: string): Slip[] {
  const suspects = [
    ...source.match(ALWAYS_SUSPECT) ?? [],
    ...(/[$\\]/.test(source) ? source.match(SUSPECT_IN_LATEX) : null) ?? [],
  ];
  return [...new Set(suspects)].map((suspect) => {
    const code = "U+" + suspect.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    const meant = `\\${ESCAPES[suspect.charAt(0)]}${suspect.slice(1, 20)}`;
    const complaint = `has a control character (${code}) where ${meant} seems meant, as in LaTeX or a regex. ` +
      `In JSON a backslash is written twice: \\${meant}.`;
    return { kind: "control_character", evidence: meant, complaint };
  });
}
