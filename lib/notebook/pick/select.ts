/**
 * The language of `select`: words that must all hold, with commas for alternatives, as in `10-20,25 code`.
 * @module
 */
import { badArgument, type NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { quote } from "../../text/excerpts.ts";
import { didYouMean, type Synonyms } from "../../text/likely_name.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkIndices } from "./positions.ts";
import type { CellTest, SelectWord, Vocabulary } from "./words.ts";

const LONGEST_SELECT = 10_000;

const SYNONYMS: Synonyms = [
  [/^(md|text)$/, ["markdown"]],
  [/^(py|python)$/, ["code"]],
  [/^(blank|unused)$/, ["empty"]],
  [/^(failed|failing|haserror)$/, ["error"]],
  [/^(out|plots?|images?|hasoutputs?)$/, ["output"]],
  [/^(def|class)$/, ["defines"]],
  [/^(1|end)$/, ["last"]],
  [/^(\*|every)$/, ["all"]],
];

type Alternative =
  | { readonly kind: "index"; readonly index: number }
  | { readonly kind: "range"; readonly first: number; readonly last: number }
  | { readonly kind: "word"; readonly word: SelectWord; readonly value: string };

/** For each word, its alternatives. */
export type Selector = readonly (readonly Alternative[])[];

export function parseSelect(select: string, vocabulary: Vocabulary): Selector {
  if (select.length > LONGEST_SELECT) throw refusal("is over the limit of 10,000 characters. Use ranges, or indices.");
  // Double quotes keep the spaces in a tag's name.
  const words = select.split(",").map((part) => part.trim()).join(",").match(/(?:"[^"]*"|\S)+/g);
  if (!words) throw refusal("is blank. Name the cells, or say all.");
  return words.map((word) => parseWord(word.replaceAll('"', ""), vocabulary));
}

/** Whether it has a single index or an id. */
export function namesCell(selector: Selector): boolean {
  return selector.flat().some((each) => each.kind === "index" || (each.kind === "word" && each.word.namesCell));
}

/** Those of `candidates` for which every word holds. */
export function selectAmong(notebook: Notebook, selector: Selector, candidates: number[]): number[] {
  for (const alternatives of selector) {
    const tests = alternatives.map((alternative) => testOf(alternative, notebook));
    candidates = candidates.filter((index) => tests.some((holds) => holds(index)));
  }
  return candidates;
}

function testOf(alternative: Alternative, notebook: Notebook): CellTest {
  switch (alternative.kind) {
    case "index":
      checkIndices([alternative.index], notebook.cells.length, notebook.cells.length - 1);
      return (index) => index === alternative.index;
    case "range":
      return (index) => index >= alternative.first && index <= alternative.last;
    case "word":
      return alternative.word.test(notebook, alternative.value);
  }
}

function parseWord(text: string, vocabulary: Vocabulary): Alternative[] {
  const alternatives: Alternative[] = [];
  for (const part of text.split(",")) {
    if (part === "") throw refusal(`has a comma with nothing beside it, in ${quote(text)}. Remove it.`);
    const previous = alternatives.at(-1);
    const known = parsePosition(part) ?? parseNamed(part, vocabulary);
    if (known) alternatives.push(known);
    // In `tag:a,b` the second is a tag too.
    else if (previous?.kind === "word" && previous.word.value && !part.includes(":")) {
      alternatives.push({ ...previous, value: part });
    } else throw unknownWord(part, vocabulary);
  }
  return alternatives;
}

function parsePosition(text: string): Alternative | undefined {
  if (/^\d+$/.test(text)) return { kind: "index", index: Number(text) };
  const [, from, to] = /^(\d+)-(\d*|last)$/.exec(text) ?? [];
  if (from === undefined) return undefined;
  const [first, last] = [Number(from), to && to !== "last" ? Number(to) : Infinity];
  if (last < first) throw refusal(`has the range ${quote(text)}, which runs backwards. Write ${last}-${first}.`);
  return { kind: "range", first, last };
}

function parseNamed(text: string, vocabulary: Vocabulary): Alternative | undefined {
  const [name = "", ...rest] = text.split(":");
  const [word, value] = [vocabulary.get(name), rest.join(":")];
  if (!word) return undefined;
  if (word.value && value === "") throw refusal(`has ${quote(text)} without a value. Write ${name}:${word.value}.`);
  if (!word.value && rest.length > 0) throw refusal(`has ${quote(text)}, but ${name} takes no value.`);
  return { kind: "word", word, value };
}

function unknownWord(text: string, vocabulary: Vocabulary): NbEditError {
  const names = [...vocabulary.keys()];
  const spell = (name: string): string => [name, ...[vocabulary.get(name)?.value ?? []].flat()].join(":");
  const likely = didYouMean(text.split(":")[0] ?? "", names, { synonyms: SYNONYMS, spell });
  return refusal(
    `has the unknown word ${quote(text)}.${likely} The words: 7, 10-20, 10-, ${names.map(spell).join(", ")}.`,
  );
}

function refusal(complaint: string): NbEditError {
  return badArgument(say`${argument("select")} ${complaint}`);
}
