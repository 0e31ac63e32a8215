/** Magics are comments in a script. One that is a comment already gains another sign, so that it comes back as one. */
import { commentOf, usualName } from "../languages.ts";
import { QuoteTracker } from "./quotes.ts";

const WITHOUT_MAGICS = ["matlab", "sas", "logtalk"];

const OWN_MAGICS = new Map([
  ["rust", /^(\/\/ ?)*:[a-z]/i],
  ["csharp", /^(\/\/ ?)*#![a-z]/i],
  ["go", /^(\/\/ ?)*(!\*?|%{1,3})[a-z]/i],
]);

/** `!ls` and `?len`; `files = !ls`; `len?`; and the shell commands that IPython takes without a sign. */
const IPYTHON_FORMS = [
  /^\s*((# ?)+\s*)?[!?]\s*[a-z.~$\\/{}]/i,
  /^(# ?)*\s*[a-z_][\w$]*\s*=\s*(%{1,3}|!)[a-z]/i,
  /^\s*(# )*(?!\s)\S*\?\s*$/,
  /^(# ?)*(cat|cd|copy|cp|ddir|echo|ldir|ls|mkdir|mv|ren|rm|rmdir)(\s?$|\s[^=,])/,
];

/** The rules for one language's magics. */
export class Magics {
  readonly #comment: string;
  readonly #percent: RegExp;
  /** A comment by which one line overrules the script's setting. */
  readonly #wish: RegExp;
  readonly #forms: readonly RegExp[];
  readonly #language: string;

  /** With `areCommented` off, only a magic that ends in `# escape` becomes a comment. */
  constructor(language: string, readonly areCommented: boolean) {
    this.#language = usualName(language);
    this.#comment = WITHOUT_MAGICS.includes(this.#language) ? "" : commentOf(this.#language) ?? "";
    const sign = RegExp.escape(this.#comment);
    this.#percent = new RegExp(`^\\s*(${sign} ?)*%{1,3}[a-zA-Z]`);
    this.#wish = new RegExp(`${sign}\\s*(no)?escape`);
    this.#forms = [
      OWN_MAGICS.get(this.#language) ?? this.#percent,
      ...this.#language === "python" ? IPYTHON_FORMS : [],
    ];
  }

  isMagic(line: string): boolean {
    if (this.#comment === "") return false;
    const wish = line.includes("escape") && this.#percent.test(line) ? this.#wish.exec(line) : null;
    return wish ? wish[1] === undefined : this.areCommented && this.#forms.some((form) => form.test(line));
  }

  commented(lines: readonly string[]): string[] {
    return this.#change(lines, (line, isContinuation) => {
      const indent = isContinuation ? "" : indentOf(line);
      return `${indent}${this.#comment} ${line.slice(indent.length)}`;
    });
  }

  uncommented(lines: readonly string[]): string[] {
    return this.#change(lines, (line) => {
      const indent = indentOf(line);
      return indent + withoutSign(line.slice(indent.length), this.#comment);
    });
  }

  #change(lines: readonly string[], change: (line: string, isContinuation: boolean) => string): string[] {
    const quotes = new QuoteTracker(this.#language);
    let continues = false;
    return lines.map((line) => {
      if (!quotes.startsInCode(line) || !(continues || this.isMagic(line))) return line;
      const changed = change(line, continues);
      continues = this.#language === "python" && line.trimEnd().endsWith("\\");
      return changed;
    });
  }
}

export function indentOf(line: string): string {
  // Python does not take a byte order mark for white space.
  return /^[^\S\ufeff]*/.exec(line)![0];
}

/** The line without a comment sign at its start and the one space after it. */
export function withoutSign(line: string, sign: string): string {
  return line.startsWith(sign) ? line.slice(sign.length + Number(line[sign.length] === " ")) : line;
}
