/** The places where code finds a global by a string, which a rename cannot follow. */
import { setOf } from "./known_names.ts";
import type { Understood } from "./reading.ts";
import { STRING, withEscapesAsSpaces } from "./strings.ts";
import { wordsOf } from "./words.ts";

export interface Lookup {
  /** In the source. */
  readonly offset: number;
  /** For a reader: "eval". */
  readonly means: string;
  /** The text in which it finds its names. Absent if that is computed, and so may be any string of the notebook. */
  readonly text: string | undefined;
}

const STRINGS_AND_COMMENTS = new RegExp(`#.*|${STRING}`, "g");

const EVALUATORS = setOf("eval exec");
const NAMESPACES = setOf("globals locals vars");
const LITERAL_CODE = new RegExp(`^\\w+\\(\\s*r?(${STRING})\\s*[,)]`);
const LITERAL_KEY = new RegExp(`^\\w+\\(\\)(?:\\[|\\.get\\()\\s*(${STRING})\\s*[\\],)]`);
const LITERAL_TEST = /(["']\w+["'])\s+(?:not\s+)?in\s+$/;

/** Other ways to the globals. A pattern's group is the text that names them. */
const IDIOMS: readonly (readonly [means: string, RegExp])[] = [
  ["__main__", /\bfrom\s+__main__\s+import\s+(\([^)]*|(?:\\\r?\n|.)*)/g],
  ["__main__", /\bimport\b.*\b__main__\b|\bmodules\[\s*(?:__name__|["']__main__)|__import__\(["']__main__/g],
  [
    "IPython's shell",
    /\buser_ns\b|\.(?:run_cell|run_line_magic|run_cell_magic|magic|ev|ex|system|getoutput)\((?<=\)\.\w+\()/g,
  ],
  ["eval", new RegExp(`\\b(?:pd|pandas|ne|numexpr)\\.eval(?:uate)?\\(\\s*[rf]?(${STRING})`, "g")],
];
const QUERY = /\.(?:query|eval)\(/;

export function lookupsIn(source: string, { occurrences }: Understood): Lookup[] {
  const lookups: Lookup[] = [];
  for (const { name, offset } of occurrences) {
    if (EVALUATORS.has(name)) lookups.push({ offset, means: name, text: LITERAL_CODE.exec(source.slice(offset))?.[1] });
    if (!NAMESPACES.has(name) || !/^\w+\(\s*\)/.test(source.slice(offset))) continue;
    const key = LITERAL_KEY.exec(source.slice(offset)) ?? LITERAL_TEST.exec(source.slice(0, offset).slice(-200));
    lookups.push({ offset, means: `${name}()`, text: key?.[1] });
  }
  for (const [means, pattern] of IDIOMS) {
    for (const match of source.matchAll(pattern)) lookups.push({ offset: match.index, means, text: match[1] });
  }
  const query = source.search(QUERY);
  if (query >= 0) {
    lookups.push({ offset: query, means: "a query", text: source.match(/(?<=@)[^\s.]+/g)?.join(" ") ?? "" });
  }
  return lookups;
}

/** Whether a computed lookup could come to `name` by this source: by a string, or as an attribute of `__main__`. */
export function maySpell(name: string, source: string, { means }: Lookup): boolean {
  if (means === "__main__" && source.includes(`.${name}`)) return true;
  for (const { 0: string, index } of source.matchAll(STRINGS_AND_COMMENTS)) {
    if (string.startsWith("#")) continue;
    const text = withEscapesAsSpaces(string);
    if (wordsOf(text).has(name)) return true;
    // `f"df_{year}"`, `"df_%d" % year` and `"df_" + year` may all come to `df_2020`.
    const isJoined = /^\s*\+/.test(source.slice(index + string.length, index + string.length + 9));
    const stems = text.match(isJoined ? /\b\w+(?=[{%]|["']+$)/g : /\b\w+(?=[{%])/g) ?? [];
    if (stems.some((stem) => name.startsWith(stem))) return true;
  }
  return false;
}
