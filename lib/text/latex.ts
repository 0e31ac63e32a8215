/** LaTeX inside other text: where it stands, and where an unescaped backslash has damaged it. */

/** What Jupyter takes out of Markdown as math: between dollar signs, escaped brackets, or `\begin` and `\end`. */
const MATH =
  /\\\$|(`{1,10})[^`]{1,2000}\1|(\$\$[^]{1,5000}?\$\$|\$(?:[^$\n]|\n(?!\s*\n)){1,2000}\$|\\\\[[(][^]{1,5000}?\\\\[\])]|\\begin\{[^]{1,5000}?\\end\{[^{}]*\})/g;

/** JSON reads the start of these LaTeX commands as an escape, and so does Python's `\a` and `\v`. */
const ALWAYS_SUSPECT =
  // deno-lint-ignore no-control-regex
  /\x08[a-zA-Z]*|[\f\v][a-zA-Z]+|\x07(?:lpha|pprox|ngle|rc|st)|\r(?:ho|ight|angle|ceil|floor|m\b|ef\{)/g;
/** A tab or a newline is ordinary, so it counts only before the rest of a command, and beside other LaTeX. */
const SUSPECT_IN_LATEX =
  /\t(?:heta\b|heta_|imes\b|ext[a-z]*\{|ilde\b|frac\b|riangle\b)|\nabla\b|(?:\t(?:au|anh?|op?|ag)|\n(?:eq|u|ot|otin))(?![a-z])(?<=\$(?:[^\s$][^$\n]{0,200})?[\t\n][a-z]+)(?=[^$\n]{0,200}\$)/g;

/** The commands that can be told for sure. `\nu` and `\neq` are not among them: a line of math may start with `u`. */
const COMMAND = new RegExp(
  "^(?:alpha|approx|angle|arc|ast|backslash|bar|because|begin|beta|bf|big[a-z]*|binom|bm|bmod|bold[a-z]+|bot|boxed|" +
    "bullet|fbox|flat|forall|frac|frown|nabla|rangle|rceil|ref|rfloor|rho|right|rm|text[a-z]*|tfrac|theta|tilde|times|" +
    "triangle|var[a-z]+|vdots|vec|vee|vert)(?![a-zA-Z])",
);
/** After a tab these leave words such as "an", which count only in a formula that has no space at its ends. */
const SHORT_COMMAND = /^t(?:au|anh?|op?|ag)$/;

const LETTERS: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
};

/** A control character that stands where a backslash and a letter seem meant. */
export interface LostEscape {
  readonly offset: number;
  /** Such as `U+0009`. */
  readonly character: string;
  /** Such as `\theta`. */
  readonly meant: string;
  /** Whether that is surely a LaTeX command. */
  readonly isLatex: boolean;
}

/** Markdown with a plain word in place of each formula. */
export function withoutMath(markdown: string): string {
  return markdown.replace(MATH, (token, _ticks, formula?: string) => formula ? "math" : token);
}

export function lostEscapesIn(text: string): LostEscape[] {
  const suspects = [...text.matchAll(ALWAYS_SUSPECT), ...(/[$\\]/.test(text) ? text.matchAll(SUSPECT_IN_LATEX) : [])];
  return suspects.map(({ 0: suspect, index: offset }) => {
    const command = LETTERS[suspect.charAt(0)] + suspect.slice(1, 20);
    return {
      offset,
      character: "U+" + suspect.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0"),
      meant: "\\" + command,
      isLatex: COMMAND.test(command) || (SHORT_COMMAND.test(command) && isInFormula(text, offset)),
    };
  }).sort((a, b) => a.offset - b.offset);
}

/** Prices have a digit after the second dollar sign, and R's and a shell's a letter. */
function isInFormula(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - 500), offset).split("\n").at(-1)!;
  const isOpen = (before.match(/\$+/g)?.length ?? 0) % 2 === 1;
  return isOpen && /^[^$\n]*\$(?![\w{(])/.test(text.slice(offset, offset + 500));
}
