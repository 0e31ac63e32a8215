/** Comments that stand for code which a model did not write out, such as `# ... rest of the code unchanged`. */
import type { Cell } from "../model/cell.ts";

const LONGEST_LINE = 300;
/** A comment in most languages, or a line that is an aside in brackets or starts with dots and goes on. */
const REMARK = /(?:(?:^|\s)(?:#+|\/\/+|\/\*+|--|%+|<!--)|^[*_]*(?=[[(<]|\.\.\..|…))(.*)$/;
const HEADING = /^#+ \w/;

const CONTENT = "(?:code|cell|lines?|functions?|methods?|class(?:es)?|file|script|implementation|logic|imports|" +
  "definitions?|body|steps|content|text|section|setup|loop|pipeline|notebook)";
const UNTOUCHED = "(?:unchanged|unmodified|omitted|elided|snipped|(?:stay|remain)s? the same|" +
  "as (?:before|above|is|it is|it was))";
const OLD = "(?:existing|previous|original|remaining|other|same|unchanged|more)";
const DOTS = String.raw`(?:\.\.\.|…)`;

const STANDS_FOR_MORE = [
  String.raw`^\W*(?:the )?(?:rest|remainder) of (?:\w+ ){0,3}${CONTENT}\b`,
  String.raw`^\W*(?:keep |your |the |all )*(?:existing|previous|remaining|unchanged) (?:\w+ )?(?:code|logic|lines)\W*$`,
  String.raw`^\W*(?:keep |your |the |all )*${OLD} (?:\w+ ){0,2}${CONTENT}(?: goes| go)?(?: here| ?${DOTS})\W*$`,
  String.raw`\b(?:rest|remainder|everything|others|${CONTENT})\b.{0,40}\b${UNTOUCHED}\b`,
  String.raw`^\W*(?:unchanged|(?:same )?as (?:before|above)|no (?:other )?changes|snip|truncated|and so on)\W*$`,
  String.raw`^\W*(?:the )?rest (?:is )?the same\b|\bfor brevity\b|\b\d+ more lines\b`,
  String.raw`^\W*(?:keep the rest|everything else (?:stays|remains)|(?:the )?${CONTENT} continues)\W*$`,
  String.raw`^[\s[(<]*${DOTS}(?:\W*$|.*\b(?:rest|etc|so on|${OLD}|${CONTENT}|${UNTOUCHED})\b)`,
].map((source) => new RegExp(source, "i"));

/** The lines of a cell that say "and the rest", trimmed. */
export function placeholdersIn({ source, type }: Cell): string[] {
  return source.split("\n").map((line) => line.trim()).filter((line) => {
    if (line.length > LONGEST_LINE || (type === "markdown" && HEADING.test(line))) return false;
    const remark = REMARK.exec(line)?.[1];
    return remark !== undefined && STANDS_FOR_MORE.some((wording) => wording.test(remark));
  });
}
