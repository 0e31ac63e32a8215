/**
 * The language of `select`: words that must all hold, with commas for alternatives, as in `10-20,25 code`.
 * @module
 */
import type { NbEditError } from "../../base/error.ts";
import { quote } from "../../text/excerpts.ts";
import { didYouMean, type Synonyms } from "../../text/likely_name.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkIndices } from "./positions.ts";
import type { SectionOptions } from "./section.ts";
import { badSelect, splitSelect, type Term } from "./select_syntax.ts";
import type { CellTest, SelectWord, Vocabulary } from "./words.ts";

const SYNONYMS: Synonyms = [
  [/^(md|text)$/, ["markdown"]],
  [/^(py|python)$/, ["code"]],
  [/^(blank|unused)$/, ["empty"]],
  [/^(failed|failing|haserror)$/, ["error"]],
  [/^(out|plots?|images?|hasoutputs?)$/, ["output"]],
  [/^(def|class)$/, ["defines"]],
  [/^(1|end)$/, ["last"]],
  [/^(\*|every)$/, ["all"]],
  [/^(contains?|source|match(es)?|with)$/, ["has"]],
  [/^(heading|title)$/, ["section"]],
];

type Alternative =
  | { readonly kind: "index"; readonly index: number }
  | { readonly kind: "range"; readonly first: number; readonly last: number }
  | NamedWord;

interface NamedWord {
  readonly kind: "word";
  readonly name: string;
  readonly word: SelectWord;
  readonly value: string;
}

/** One word of a selector. */
interface Condition {
  readonly alternatives: readonly Alternative[];
  /** Other readings of what follows a comma, such as `tag:raw` in `tag:a,raw`. None may hold for any cell. */
  readonly rivals: readonly (NamedWord & { readonly term: string })[];
  readonly isNegated: boolean;
}

export type Selector = readonly Condition[];

export function parseSelect(select: string, vocabulary: Vocabulary): Selector {
  const selector: Condition[] = [];
  let isNegated = false;
  for (const terms of splitSelect(select)) {
    if (terms.length === 1 && terms[0]!.text === "not") isNegated = !isNegated;
    else {
      selector.push({ ...parseWord(terms, vocabulary, selector.at(-1)?.alternatives.at(-1)), isNegated });
      isNegated = false;
    }
  }
  if (isNegated || selector.length === 0) throw badSelect("ends in not. Put a word after it, as in: not tag:keep");
  return selector;
}

/** Whether it has a single index or an id. */
export function namesCell(selector: Selector): boolean {
  return selector.flatMap(({ alternatives }) => alternatives)
    .some((each) => each.kind === "index" || (each.kind === "word" && each.word.namesCell));
}

/** Those of `candidates` for which every word holds. */
export function selectAmong(
  notebook: Notebook,
  selector: Selector,
  candidates: number[],
  options: SectionOptions,
): number[] {
  for (const condition of selector) {
    refuseRivals(condition, notebook, options);
    const tests = condition.alternatives.map((alternative) => testOf(alternative, notebook, options));
    // What cannot be told of a cell cannot be denied of it either.
    if (condition.isNegated && tests.includes(undefined)) return [];
    candidates = candidates.filter((index) => tests.some((holds) => holds?.(index)) !== condition.isNegated);
  }
  return candidates;
}

function refuseRivals({ rivals }: Condition, notebook: Notebook, options: SectionOptions): void {
  for (const { name, word, value, term } of rivals) {
    const holds = word.test(notebook, value, options);
    if (!holds || !notebook.cells.indices().some(holds)) continue;
    throw badSelect(
      `is ambiguous: ${quote(term)} is a word of its own, but cells also match ${name}:${quote(value)}. ` +
        `Write that or, for the word, put ${term} first among the alternatives.`,
    );
  }
}

function testOf(alternative: Alternative, notebook: Notebook, options: SectionOptions): CellTest | undefined {
  switch (alternative.kind) {
    case "index":
      checkIndices([alternative.index], notebook.cells.length, notebook.cells.length - 1);
      return (index) => index === alternative.index;
    case "range":
      return (index) => index >= alternative.first && index <= alternative.last;
    case "word":
      return alternative.word.test(notebook, alternative.value, options);
  }
}

/** `before` is the last alternative of the word before. */
function parseWord(
  terms: readonly Term[],
  vocabulary: Vocabulary,
  before: Alternative | undefined,
): Omit<Condition, "isNegated"> {
  const alternatives: Alternative[] = [];
  const rivals: Condition["rivals"][number][] = [];
  for (const { text, comma } of terms) {
    const last = alternatives.at(-1);
    const open = last?.kind === "word" && last.word.value && !text.includes(":") ? last : undefined;
    // One id in forty is all digits, and no notebook has so many cells.
    const isId = open?.word.namesCell && /^\d{8,}$/.test(text);
    const known = isId ? undefined : parsePosition(text) ?? parseNamed(text, vocabulary);
    if (known) {
      alternatives.push(known);
      const value = open?.word.takesText ? open.value + comma + text : text;
      if (open?.word.hasRivals) rivals.push({ ...open, value, term: text });
    } else if (open && !open.word.takesText) {
      // In `tag:a,b` the second is a tag too.
      alternatives.push({ ...open, value: text });
    } else throw unknownWord(text, vocabulary, last ?? before);
  }
  return { alternatives, rivals };
}

function parsePosition(text: string): Alternative | undefined {
  if (/^\d+$/.test(text)) return { kind: "index", index: Number(text) };
  const [, from, to] = /^(\d+)-(\d*|last)$/.exec(text) ?? [];
  if (from === undefined) return undefined;
  const [first, last] = [Number(from), to && to !== "last" ? Number(to) : Infinity];
  if (last < first) throw badSelect(`has the range ${quote(text)}, which runs backwards. Write ${last}-${first}.`);
  return { kind: "range", first, last };
}

function parseNamed(text: string, vocabulary: Vocabulary): Alternative | undefined {
  const [name = "", ...rest] = text.split(":");
  const [word, value] = [vocabulary.get(name), rest.join(":")];
  if (!word) return undefined;
  if (word.value && value === "") throw badSelect(`has ${quote(text)} without a value. Write ${name}:${word.value}.`);
  if (!word.value && rest.length > 0) throw badSelect(`has ${quote(text)}, but ${name} takes no value.`);
  return { kind: "word", name, word, value };
}

function unknownWord(text: string, vocabulary: Vocabulary, previous: Alternative | undefined): NbEditError {
  if (previous?.kind === "word" && previous.word.takesText && !text.includes(":")) {
    const { name } = previous;
    return badSelect(
      `has the unknown word ${quote(text)}. Quote a text with spaces or commas, as in ${name}:"a, b"; ` +
        `for either of two, write ${name}:a,${name}:b.`,
    );
  }
  const names = [...vocabulary.keys()];
  const spell = (name: string): string => {
    const value = vocabulary.get(name)?.value;
    return value ? `${name}:${value}` : name;
  };
  const likely = didYouMean(text.split(":")[0] ?? "", names, { synonyms: SYNONYMS, spell });
  return badSelect(
    `has the unknown word ${quote(text)}.${likely} The words: 7, 10-20, 10-, ${names.map(spell).join(", ")}, not WORD.`,
  );
}
