/** What can be told of Python from its words alone, at a fraction of the cost of parsing it. */

const WORD = /[\p{ID_Start}_]\p{ID_Continue}*/gu;
const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;
const ASCII_WORD = /[A-Za-z_]\w*/g;
const NOT_ASCII = /[^\0-\x7f]/;

const BINDS_ANY_WORD = /\b(?:import|del|global|case|type)\b|%[a-z]/;
/** What follows one of these keywords, as far as it may be a target. */
const TARGETS = /\b(?:(?:def|class)\s+[^(:]*|for\b.*?(?:\bin\b|\r?$)|as\b.*)/g;
/** Such as the middle of an import or a target that spans lines. */
const ONLY_NAMES = /^(?!.*\w\()[^=.'"#]*(?:#|$)/;
const ASSIGNED = /^[ \t]*(?:(?:def|class) +(\w+)|(\w+) *=(?!=))/gm;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

/** Python takes `µ` and `μ` for one name. */
export function normalName(name: string): string {
  return isAscii(name) ? name : name.normalize("NFKC");
}

export function isIdentifier(text: string): boolean {
  return IDENTIFIER.test(text);
}

/** Everything that could be a name, in strings and comments too. */
export function wordsOf(text: string): Set<string> {
  return new Set(isAscii(text) ? text.match(ASCII_WORD) : text.match(WORD)?.map(normalName));
}

/** Where `name` stands as a whole word, from `start` on. */
export function* placesOf(name: string, text: string, start = 0): Generator<{ start: number; end: number }> {
  const words = new RegExp(WORD);
  words.lastIndex = start;
  for (let word; (word = words.exec(text));) {
    if (normalName(word[0]) === name) yield { start: word.index, end: words.lastIndex };
  }
}

/** The names that the code may bind or delete, and some more. */
export function bindableWordsOf(source: string): Set<string> {
  if (source.includes("%%")) return wordsOf(source);
  const targets = source.split("\n").map((line) =>
    BINDS_ANY_WORD.test(line) || ONLY_NAMES.test(line)
      ? line
      : `${line.slice(0, line.lastIndexOf("=") + 1)} ${line.match(TARGETS) ?? ""}`
  );
  return wordsOf(targets.join("\n"));
}

/** The names that code which does not parse seems to bind. */
export function assignedWordsOf(source: string): Set<string> {
  return new Set(source.matchAll(ASSIGNED).map(([, defined, assigned]) => defined ?? assigned!));
}

export function mayHoldFunctions(words: ReadonlySet<string>): boolean {
  return words.has("def") || words.has("class") || words.has("lambda");
}
