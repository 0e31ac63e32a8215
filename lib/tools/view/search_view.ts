/** What a search found. */
import { argument } from "../../base/words.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { nextStartOf, type Paged, paginate, type Sequence, someOf } from "./paging.ts";
import type { View } from "./reply.ts";

export const MATCHES_PER_PAGE = 50;
const MOST_UNREADABLE = 10;

export interface Match {
  readonly path: string;
  readonly index: number;
  readonly id: string;
  readonly line: number;
  readonly text: string;
  readonly in?: "output";
  /** The stored form that the line is in, unless it is in the text that is shown of the outputs. */
  readonly mime?: string;
}

export interface SearchResult {
  matches: Paged<Match>;
  total: number;
  next_start?: number;
  unreadable?: Paged<{ path: string; code: string }>;
}

interface SearchData {
  readonly matches: Sequence<Match>;
  readonly unreadable: readonly { path: string; code: string }[];
  /** The arguments that were not set, and might find more. */
  readonly untried: readonly string[];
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
  text({ matches, unreadable, untried }, page) {
    page.add(counted(matches.total, "matching line"), "heading");
    if (matches.total === 0 && untried.length > 0) {
      page.add(`Not set: ${untried.map((name) => page.spell(argument(name))).join(", ")}.`, "dim");
    }
    const names = listSome(unreadable.map(({ path, code }) => `${path} (${code})`), page.most(5));
    if (names) page.add(`Could not read: ${names}`, "dim");
    page.addSequence({
      ...matches,
      show(position) {
        const match = matches.show(position);
        if (!match) return undefined;
        return match.path === matches.show(position - 1)?.path ? lineOf(match) : `${match.path}\n${lineOf(match)}`;
      },
    });
  },
};

function lineOf({ index, id, line, text, in: where, mime }: Match): string {
  return `  cell ${index} (${id}) ${where ?? "line"}${mime ? ` ${mime}` : ""} ${line}: ${text}`;
}
