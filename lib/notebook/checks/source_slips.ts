/** What shows in a source when a model, or a layer between it and us, has sent something else than it meant. */
import { argument, say } from "../../base/words.ts";
import { quote } from "../../text/excerpts.ts";
import { type LostEscape, lostEscapesIn } from "../../text/latex.ts";
import { proseLines } from "../../text/markdown.ts";
import { missingAttachments } from "../model/attachments.ts";
import type { Cell } from "../model/cell.ts";
import type { Diagnostic } from "../model/diagnostic.ts";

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

/**
 * `language` is the cell's, if it is known. Each message continues a sentence that starts with the cell, and each name
 * is the text that shows the slip: one that had the same name before a write is not the write's.
 */
export function slipsIn(cell: Cell, language: string | undefined): Diagnostic[] {
  const { source, type } = cell;
  const serialised = serialisedSource(source.trim());
  if (serialised) return [serialised];
  return [
    ...type === "code" ? codeSlips(source, language) : [],
    ...type === "markdown" ? markdownSlips(source) : [],
    ...lostEscapesIn(source).map((lost) => slip("control_character", lost.meant, lostEscapeComplaint(lost))),
    ...missingAttachments(cell).map((name) =>
      slip(
        "missing_attachment",
        name,
        `links the attachment ${quote(name)}, which it does not hold, so no image will show.`,
      )
    ),
  ];
}

function codeSlips(source: string, language = "python"): Diagnostic[] {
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

function pythonSlips(source: string): Diagnostic[] {
  const slips: Diagnostic[] = [];
  let openFieldEnd = -1;
  for (const { 0: token, index } of source.matchAll(CODE_TOKEN)) {
    // In f"{"\n".join(lines)}" the second quote opens a string, and closes none.
    if (/^["'][^]*\{[^}]*$/.test(token.slice(0, 500))) openFieldEnd = source.indexOf("}", index + token.length);
    if (token.trim() === "```") slips.push(fence());
    else if (token === "\\n" && index > openFieldEnd) slips.push(speltBreak(source.slice(index, index + 30)));
  }
  return slips;
}

function markdownSlips(source: string): Diagnostic[] {
  const text = source.trim();
  if (text.includes("\n") || !text.includes("\\n")) return [];
  const prose = proseLines(text).join("").replace(/`[^`]*`|"[^"]*"/g, "");
  const hidden = BREAK_BEFORE_BLOCK.exec(prose.replace(MENTIONED_BREAK, ""));
  return hidden ? [speltBreak(hidden[0].slice(hidden[0].indexOf("\\n")))] : [];
}

function fence(): Diagnostic {
  const complaint = "is code, but has a Markdown fence (```), which will not run. Send the code without the fence.";
  return slip("fence", "", complaint);
}

function speltBreak(following: string): Diagnostic {
  const evidence = /^\\n(?:\\[nrt]| )*\w*/.exec(following)?.[0] ?? following;
  const complaint = `has a literal \\n (a backslash and an n) where a line break seems meant, at ${evidence}. ` +
    "It was escaped twice: send real newlines.";
  return slip("spelt_break", evidence, complaint);
}

function serialisedSource(text: string): Diagnostic | undefined {
  if (!/^[[{"]/.test(text)) return undefined;
  const found = (what: string): Diagnostic => ({
    ...slip("serialised", what, `holds ${what} as its text.`),
    remedy: say`Send as ${argument("source")} only the plain text of one cell.`,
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

export function lostEscapeComplaint({ character, meant }: LostEscape): string {
  return `has a control character (${character}) where ${meant} seems meant, as in LaTeX or a regex. ` +
    `In JSON a backslash is written twice: \\${meant}.`;
}

function slip(code: string, name: string, message: string): Diagnostic {
  return { code, severity: "warning", name, message };
}
