/** What a search found. */
import { argument } from "../../base/words.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { outputText } from "../../notebook/outputs/outputs.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { toLf } from "../../text/line_ends.ts";
import { excerptOf } from "../../text/matching_lines.ts";
import { byteLength } from "./page.ts";
import { nextStartOf, type Paged, paginate, type Sequence, someOf } from "./paging.ts";
import type { View } from "./reply.ts";

export const MATCHES_PER_PAGE = 50;
const MOST_UNREADABLE = 10;
/** Up to so many matches in so many cells come with the lines around them, and the start of the output. */
export const MOST_MATCHES_IN_CONTEXT = 8;
const MOST_CELLS_IN_CONTEXT = 3;
const CONTEXT_LINES = 2;
/** A cell of up to so many lines is shown whole, which costs less than the read that would follow. */
const MOST_LINES_SHOWN_WHOLE = 8;
const OUTPUT_START = 200;

export interface Match {
  readonly path: string;
  /** Null, as the id is, in the notebook's own metadata. */
  readonly index: number | null;
  readonly id: string | null;
  readonly line: number;
  readonly text: string;
  readonly in?: "output" | "metadata";
  /** Where in the metadata, as a dotted path from the cell or the notebook. */
  readonly key?: string;
  /** The stored form that the line is in, unless it is in the text that is shown of the outputs. */
  readonly mime?: string;
}

export interface SearchResult {
  matches: Paged<Match>;
  total: number;
  next_start?: number;
  unreadable?: Paged<{ path: string; code: string }>;
}

export interface SearchData {
  readonly matches: Sequence<Match>;
  /** For each match on this page, its cell's short id. */
  readonly shortIds: readonly string[];
  /** The cell of each match, if there are few. */
  readonly cells: readonly Cell[];
  /** The number of matches in each notebook that has any. */
  readonly counts: ReadonlyMap<string, number>;
  readonly isInFolder: boolean;
  readonly unreadable: readonly { path: string; code: string }[];
  /** The arguments that were not set, and might find more. */
  readonly untried: readonly string[];
  /** The arguments that had to be set for anything to be found. */
  readonly added?: readonly string[];
}

export const SEARCH_VIEW: View<SearchData, SearchResult> = {
  json({ matches, unreadable }, audience) {
    const page = paginate({ ...matches, most: audience.most(MATCHES_PER_PAGE) });
    return {
      matches: page,
      total: matches.total,
      ...nextStartOf(page),
      ...(unreadable.length > 0 && { unreadable: someOf(unreadable, audience.most(MOST_UNREADABLE)) }),
    };
  },
  text(data, page) {
    const { matches, counts, isInFolder, unreadable, untried, added = [] } = data;
    const where = isInFolder && counts.size > 1 ? ` in ${counted(counts.size, "notebook")}` : "";
    const widening = added.map((name) => page.spell(argument(name, true))).join(", ");
    const lead = widening && `0 matching lines as asked. With ${widening}: `;
    page.add(lead + counted(matches.total, "matching line") + where, "heading");
    if (matches.total === 0 && !isInFolder) page.add("Nor in another case, or in outputs.", "dim");
    if (matches.total === 0 && untried.length > 0) {
      page.add(`Not tried: ${untried.map((name) => page.spell(argument(name, true))).join(", ")}.`, "dim");
    }
    const names = listSome(unreadable.map(({ path, code }) => `${path} (${code})`), page.most(5));
    if (names) page.add(`Could not read: ${names}`, "dim");
    // The first page then says which notebooks have the text, although it cannot hold their lines.
    if (where && matches.start === 0 && matches.total > page.most(MATCHES_PER_PAGE)) {
      page.addPreamble([`In ${listSome([...counts].map(([path, count]) => `${path} (${count})`), 40)}`], "dim");
    }
    const inContext = withContext(data);
    if (inContext && byteLength(inContext) <= page.room) page.add(inContext);
    else page.addSequence({ ...matches, show: (position) => listedLine(data, position) });
  },
};

function listedLine({ matches, shortIds, isInFolder }: SearchData, position: number): string | undefined {
  const [match, previous] = [matches.show(position), matches.show(position - 1)];
  if (!match) return undefined;
  const isSameFile = match.path === previous?.path;
  const name = match.index === null ? "notebook" : `cell ${match.index} (${shortIds[position - matches.start]})`;
  const cell = isSameFile && match.index === previous.index ? " " : name;
  return `${isInFolder && !isSameFile ? `${match.path}\n` : ""}${cell} ${placeOf(match)}: ${match.text}`;
}

function placeOf({ line, in: where, mime, key }: Match): string {
  return `${key ?? where ?? "line"}${mime ? ` ${mime}` : ""} ${line}`;
}

/** All the matches, cell by cell; "" if there are too many, or if the question is which notebooks have them. */
function withContext({ matches, shortIds, cells, counts, isInFolder }: SearchData): string {
  if (matches.start > 0 || counts.size > 1 || cells.length < matches.total) return "";
  const found = cells.map((cell, position) => ({ ...matches.show(position)!, id: shortIds[position]!, cell }));
  const byCell = [...Map.groupBy(found, ({ path, index }) => `${index} ${path}`).values()];
  if (byCell.length > MOST_CELLS_IN_CONTEXT) return "";
  return byCell.flatMap((inCell) => {
    const { path, index, id, cell } = inCell[0]!;
    const inOutput = inCell.filter((match) => match.in).map((match) => `${placeOf(match)}: ${match.text}`);
    const output = inOutput.length > 0 ? "" : clip(outputText(cell), OUTPUT_START);
    return [
      `--- ${isInFolder ? `${path}, ` : ""}cell ${index}, id ${id}, ${clip(cell.type, 40)}`,
      ...sourceAround(cell, inCell.filter((match) => !match.in)),
      ...inOutput,
      ...output ? ["--- output", output] : [],
    ];
  }).join("\n");
}

/** As grep has it: a colon after the number of a matching line, and a dash after another's. */
function sourceAround(cell: Cell, matches: readonly Match[]): string[] {
  const matching = new Map(matches.map(({ line, text }) => [line, text]));
  const centres = matches.length > 0 ? [...matching.keys()] : [1];
  const lines = toLf(cell.source).split("\n");
  const isShort = lines.length <= MOST_LINES_SHOWN_WHOLE;
  const shown = lines.flatMap((line, at) => {
    const number = at + 1;
    if (matching.has(number)) return `${number}:${matching.get(number)}`;
    const isNear = isShort || centres.some((centre) => Math.abs(centre - number) <= CONTEXT_LINES);
    return isNear && line.trim() !== "" ? `${number}-${excerptOf(line, 0)}` : [];
  });
  return !isShort && centres.at(-1)! + CONTEXT_LINES < lines.length ? [...shown, `(of ${lines.length} lines)`] : shown;
}
