/** From what a caller says (an index, an id, a section) to positions in a notebook. */
import { NbEditError } from "../../base/error.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import type { Heading } from "../../text/markdown.ts";
import type { Notebook } from "./notebook.ts";

export interface Address {
  readonly index?: number;
  readonly cell_id?: string;
  readonly indices?: readonly number[];
  readonly ids?: readonly string[];
  readonly section?: string;
}

/** Refuses a call that gives several of `names`, or none unless that is allowed. Returns the one given. */
export function oneOf<Name extends string>(
  args: Partial<Record<Name, unknown>>,
  names: readonly Name[],
  mayBeNone = false,
): Name | undefined {
  const given = names.filter((name) => args[name] !== undefined);
  if (given.length === 1 || (given.length === 0 && mayBeNone)) return given[0];
  throw new NbEditError(
    "bad_argument",
    `Give ${mayBeNone ? "at most" : "exactly"} one of ${names.join(", ")}; found ${given.join(" and ") || "none"}.`,
  );
}

/** The positions that the one given form of address picks, in the order asked. Every bad target is named. */
export function findCells(notebook: Notebook, address: Address): number[] {
  const { index, cell_id, section } = address;
  if (section !== undefined) return findSection(notebook, section);
  const indices = index === undefined ? address.indices : [index];
  if (indices) {
    checkIndices(indices, notebook.cells.length, notebook.cells.length - 1);
    return [...indices];
  }
  const failures: [string, NbEditError][] = [];
  const found = (address.ids ?? [cell_id!]).flatMap((id) => {
    try {
      // Explaining a failure may take a pass over all cells, so a long list stops at what a message can hold.
      return failures.length < 10 ? notebook.ids.indexOf(id) : [];
    } catch (error) {
      failures.push([quote(id), error as NbEditError]);
      return [];
    }
  });
  const [first, ...others] = failures;
  if (!first) return found;
  const more = others.length > 0 ? ` These fail too: ${others.map(([id]) => id).join(", ")}.` : "";
  throw new NbEditError(first[1].code, first[1].message + more);
}

/** The one cell that `index` or `cell_id` picks. */
export function findCell(notebook: Notebook, address: Address): number {
  oneOf(address, ["index", "cell_id"]);
  return findCells(notebook, address)[0]!;
}

export function checkIndices(indices: readonly number[], cellCount: number, highest: number): void {
  const bad = indices.filter((index) => index < 0 || index > highest);
  if (bad.length === 0) return;
  const valid = highest < 0 ? "Insert a cell first" : `Use 0 to ${highest}`;
  throw new NbEditError(
    "bad_index",
    `Index ${listSome(bad)} is out of range: notebook has ${cellCount} cell(s). ` +
      `${valid}${bad.some((index) => index < 0) ? "; a negative index is not allowed" : ""}.`,
  );
}

/** Found once for each notebook, since every edit of a batch may ask. */
const outlines = new WeakMap<Notebook, Heading[][]>();

/** The heading's cell, and all up to the next cell with a heading of that level or higher. */
function findSection(notebook: Notebook, section: string): number[] {
  const outline = outlines.get(notebook) ?? notebook.cells.map((cell) => cell.headings);
  outlines.set(notebook, outline);
  const { index, level } = findHeading(notebook, outline, section);
  let end = index + 1;
  while (end < outline.length && !outline[end]!.some((heading) => heading.level <= level)) end++;
  return Array.from({ length: end - index }, (_, step) => index + step);
}

function findHeading(notebook: Notebook, outline: Heading[][], section: string): { index: number; level: number } {
  const all = outline.flatMap((headings, index) => headings.map((heading) => ({ ...heading, index })));
  const wanted = section.trim();
  const plain = (text: string): string => text.replace(/<[^<>]*>|[#*_`]/g, "").trim().toLowerCase();
  const tests: ((heading: (typeof all)[number]) => boolean)[] = [
    ({ index, text }) => notebook.ids.idOf(index) === wanted && text === outline[index]![0]!.text,
    ({ text, level }) => text === wanted || `${"#".repeat(level)} ${text}` === wanted,
    ({ text }) => plain(text) === plain(wanted),
  ];
  for (const test of tests) {
    const matches = all.filter(test);
    const cells = [...new Set(matches.map(({ index }) => index))];
    if (cells.length === 1) return matches[0]!;
    if (cells.length === 0) continue;
    throw new NbEditError(
      "ambiguous_section",
      `Section ${quote(section)} is not unique. Pass the id of its heading's cell as section: ` +
        `${listSome(cells.map((index) => `${notebook.ids.idOf(index)} (index ${index})`))}.`,
    );
  }
  const known = all.length > 0 ? `The headings: ${listSome(all.map(({ text }) => quote(text, 60)), 20)}.` : "";
  throw new NbEditError(
    "section_not_found",
    `Section ${quote(section)} not found: it is neither a heading's text nor the id of a cell with a heading. ` +
      (known || "This notebook has no headings; address cells by id or index."),
  );
}
