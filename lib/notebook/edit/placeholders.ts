/** Comments that stand for code which a model did not write out, such as `# ... rest of the code unchanged`. */

/** A comment in most languages, or a line of Markdown that is an aside in brackets or starts with dots. */
const REMARK = /(?:(?:^|\s)(?:#+|\/\/+|\/\*+|--|%+|<!--)|^\s*[*_]*(?=[[(<]|\.\.\.|…))(.{0,160})$/;

const CONTENT = "(?:code|cell|lines?|functions?|methods?|class(?:es)?|file|script|implementation|logic|imports|" +
  "definitions?|body|steps|content|text|section|setup|loop|pipeline|notebook)";
const UNTOUCHED = "(?:unchanged|unmodified|omitted|elided|snipped|the same|as (?:before|above|is|it is|it was))";
const STANDS_FOR_MORE = new RegExp(
  [
    String.raw`^\W*(?:the )?(?:rest|remainder) of (?:\w+ ){0,3}${CONTENT}\b`,
    String.raw`^\W*(?:keep |your |the |all )*(?:existing|previous|original|remaining|other|same|unchanged|more) ` +
    String.raw`(?:\w+ ){0,2}${CONTENT}(?: goes)?(?: here| above| below)?\W*$`,
    String.raw`\b(?:rest|remainder|everything(?: else)?|others|${CONTENT})\b.{0,40}\b${UNTOUCHED}\W*$`,
    String.raw`^\W*(?:unchanged|same as (?:before|above)|no (?:other )?changes|snip|truncated|and so on)\b`,
    String.raw`\bfor brevity\b|\b\d+ more lines\b`,
    // Dots, alone or with words on one side.
    String
      .raw`^[\s[(<]*(?:\.\.\.|…)(?:\W*$|.*\b(?:rest|remaining|existing|previous|same|etc|${CONTENT}|${UNTOUCHED})\b)`,
  ].join("|"),
  "i",
);

/** The lines of a source that say "and the rest", trimmed. */
export function placeholdersIn(source: string): string[] {
  return source.split("\n").map((line) => line.trim()).filter((line) => {
    const remark = line.length <= 300 ? REMARK.exec(line)?.[1] : undefined;
    return remark !== undefined && STANDS_FOR_MORE.test(remark);
  });
}
