import { NbEditError } from "../../base/error.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import type { Heading } from "../../text/markdown.ts";
import type { Notebook } from "../model/notebook.ts";

/** Each cell's headings. */
type Outline = readonly (readonly Heading[])[];

export interface SectionOptions {
  /** Whether a section that is not there picks no cell, in place of being an error. */
  readonly mayLackSection?: boolean;
}

/** Each is found once, since every edit of a batch may ask. */
const OUTLINES = new WeakMap<Notebook, Outline>();

/** The heading's cell, and all up to the next cell with a heading of that level or higher. */
export function findSection(notebook: Notebook, section: string, { mayLackSection }: SectionOptions): number[] {
  const outline = OUTLINES.get(notebook) ?? notebook.cells.map((cell) => cell.headings);
  OUTLINES.set(notebook, outline);
  const heading = findHeading(notebook, outline, section);
  if (!heading && mayLackSection) return [];
  if (!heading) throw sectionNotFound(outline, section);
  const { index, level } = heading;
  let end = index + 1;
  while (outline[end]?.every((heading) => heading.level > level)) end++;
  return Array.from({ length: end - index }, (_, step) => index + step);
}

function findHeading(
  notebook: Notebook,
  outline: Outline,
  section: string,
): { index: number; level: number } | undefined {
  const all = outline.flatMap((headings, index) => headings.map((heading) => ({ ...heading, index })));
  const wanted = section.trim();
  const named = notebook.ids.find(wanted);
  const tests: ((heading: (typeof all)[number]) => boolean)[] = [
    ({ index, text }) => index === named && text === outline[index]![0]!.text,
    ({ text, level }) => text === wanted || `${"#".repeat(level)} ${text}` === wanted,
    ({ text }) => plain(text) === plain(wanted),
    ({ text }) => wordsOf(text) !== "" && wordsOf(text) === wordsOf(wanted),
    ({ text }) => undecorated(text) !== "" && undecorated(text) === wordsOf(wanted),
    ({ text }) => withoutAside(text) !== "" && withoutAside(text) === wordsOf(wanted),
  ];
  for (const test of tests) {
    const matches = all.filter(test);
    const cells = [...new Set(matches.map(({ index }) => index))];
    if (cells.length === 1) return matches[0];
    if (cells.length === 0) continue;
    throw new NbEditError(
      "ambiguous_section",
      `Section ${quote(section)} is not unique. Pass the id of its heading's cell as section: ` +
        `${listSome(cells.map((index) => `${notebook.ids.idOf(index)} (index ${index})`))}.`,
    );
  }
  return undefined;
}

function sectionNotFound(outline: Outline, section: string): NbEditError {
  const all = outline.flat();
  const alike = all.filter(({ text }) =>
    wordsOf(section).split(" ").every((word) => wordsOf(text).split(/[ ,:;()]/).includes(word))
  );
  const [label, shown] = alike.length > 0 ? ["Headings with those words", alike] : ["The headings", all];
  const known = shown.length > 0 ? `${label}: ${listSome(shown.map(({ text }) => quote(text, 100)), 20)}.` : "";
  return new NbEditError(
    "section_not_found",
    `Section ${quote(section)} not found: it is neither a heading's text nor the id of a cell with a heading. ` +
      (known || "This notebook has no headings; address cells by id or index."),
  );
}

function plain(heading: string): string {
  return heading.replace(/<[^<>]*>|[#*_`]/g, "").trim().toLowerCase();
}

/** A caller who retypes a heading drops its final colon, and straightens its quotes. */
function wordsOf(heading: string): string {
  return plain(heading).replace(/['"‘’“”]|[:.]$/g, "").replace(/\s+/g, " ");
}

/** People name a heading without its number and its emoji. */
function undecorated(heading: string): string {
  return wordsOf(heading).replace(/\p{Extended_Pictographic}\ufe0f?/gu, "").trim().replace(/^\d+[\d.]*[.):]? +/, "");
}

/** Nor do they name a closing aside, such as "(optional)". */
function withoutAside(heading: string): string {
  return undecorated(heading).replace(/ \([^()]*\)$/, "");
}
