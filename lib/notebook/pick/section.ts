import { NbEditError } from "../../base/error.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import type { Heading } from "../../text/markdown.ts";
import type { Notebook } from "../model/notebook.ts";

/** Each cell's headings. */
export type Outline = readonly (readonly Heading[])[];

/** The heading's cell, and all up to the next cell with a heading of that level or higher. */
export function findSection(notebook: Notebook, outline: Outline, section: string): number[] | undefined {
  const heading = findHeading(notebook, outline, section);
  if (!heading) return undefined;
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
  const tests: ((heading: (typeof all)[number]) => boolean)[] = [
    ({ index, text }) => notebook.ids.idOf(index) === wanted && text === outline[index]![0]!.text,
    ({ text, level }) => text === wanted || `${"#".repeat(level)} ${text}` === wanted,
    ({ text }) => plain(text) === plain(wanted),
    ({ text }) => wordsOf(text) !== "" && wordsOf(text) === wordsOf(wanted),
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

export function sectionNotFound(outline: Outline, section: string): NbEditError {
  const all = outline.flat();
  const known = all.length > 0 ? `The headings: ${listSome(all.map(({ text }) => quote(text, 60)), 20)}.` : "";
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
