import { asRefusal } from "../../base/error.ts";
import { argument } from "../../base/words.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { matchesInOutputs, type OutputTexts, outputTexts } from "../../notebook/outputs/search.ts";
import { Picker, type Picking } from "../../notebook/pick/picker.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { MatchClock } from "../../text/match_clock.ts";
import { matchingLines } from "../../text/matching_lines.ts";
import { Pattern } from "../../text/pattern.ts";
import { refuseNamedCells } from "../arguments.ts";
import { flag, text } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { nextStartOf, type Paged, paginate, someOf } from "../view/paging.ts";
import { MATCHING, type Matching, picking, START } from "./shared.ts";

const PAGE_SIZE = 50;
const MOST_UNREADABLE = 10;

interface Match {
  readonly path: string;
  readonly index: number;
  readonly id: string;
  readonly line: number;
  readonly text: string;
  readonly in?: "output";
  /** The stored form that the line is in, unless it is in the text that is shown of the outputs. */
  readonly mime?: string;
}

type Hit = Omit<Match, "path" | "id">;

interface CellTexts {
  readonly index: number;
  readonly source: string;
  readonly outputs: OutputTexts | undefined;
}

interface SearchArguments extends Picking, Matching {
  readonly query: string;
  readonly ignore_case?: boolean;
  readonly outputs?: boolean;
  readonly start?: number;
}

interface SearchResult {
  matches: Paged<Match>;
  total: number;
  next_start?: number;
  unreadable?: Paged<{ path: string; code: string }>;
}

export const searchCells: ReadTool<SearchArguments, SearchResult> = defineRead({
  name: "search_cells",
  description: "Find text in a notebook or a folder.",
  details: "Each matching line counts once. Over MCP a page has 50. A folder search skips .ipynb_checkpoints, .git, " +
    "node_modules and links that leave --root, and names the notebooks that it cannot read, or in which a regex " +
    "ran out of time. outputs covers all stored text but base64; a match with mime is in that form, which " +
    "read_output reads.",
  returns: "{matches: [{path, index, id, line, text, in?, mime?}], total, unreadable?}",
  positionals: ["query"],
  example: '. "def load_data"',
  args: {
    query: { ...text("The text to find"), isSought: true },
    ...picking("select"),
    ...MATCHING,
    ignore_case: flag("Ignore upper and lower case"),
    outputs: flag("Search the outputs too"),
    start: START,
  },
  run(workspace, args) {
    const { query, start = 0 } = args;
    const pattern = new Pattern(query, args);
    const end = start + workspace.most(PAGE_SIZE);
    const matches: Match[] = [];
    const unreadable: { path: string; code: string }[] = [];
    let total = 0;

    const search = (path: string, notebook: Notebook, picker: Picker): void => {
      const texts = textsOf(notebook, picker, args);
      const { hits, count } = new MatchClock().run(pattern, () => hitsIn(texts, pattern, start - total, end - total));
      total += count;
      for (const { index, ...rest } of hits) matches.push({ path, index, id: notebook.ids.idOf(index), ...rest });
    };

    if (!workspace.isFolder(args.path)) {
      const notebook = workspace.read(args.path).open();
      search(args.path, notebook, workspace.picker(notebook));
    } else {
      refuseNamedCells(searchCells.args, args, workspace.vocabulary);
      for (const { path, read } of workspace.notebooksIn(args.path)) {
        let notebook: Notebook | undefined;
        try {
          notebook = read().open();
          search(path, notebook, new Picker(notebook, { vocabulary: workspace.vocabulary, mayLackSection: true }));
        } catch (error) {
          const { code } = asRefusal(error);
          // Any other fault in searching is the call's own.
          if (notebook && code !== "pattern_timeout") throw error;
          unreadable.push({ path, code });
        }
      }
    }

    return {
      json() {
        const page = paginate({ total, start, most: workspace.most(PAGE_SIZE), show: (at) => matches[at - start] });
        return {
          matches: page,
          total,
          ...nextStartOf(page),
          ...(unreadable.length > 0 && { unreadable: someOf(unreadable, workspace.most(MOST_UNREADABLE)) }),
        };
      },
      text(page) {
        page.add(counted(total, "matching line"), "heading");
        const untried = (["ignore_case", "regex", "outputs"] as const).filter((name) => !args[name]);
        if (total === 0 && untried.length > 0) {
          page.add(`Not set: ${untried.map((name) => workspace.spell(argument(name))).join(", ")}.`, "dim");
        }
        const names = listSome(unreadable.map(({ path, code }) => `${path} (${code})`), workspace.most(5));
        if (names) page.add(`Could not read: ${names}`, "dim");
        const lines = matches.map((match, at) =>
          match.path === matches[at - 1]?.path ? lineOf(match) : `${match.path}\n${lineOf(match)}`
        );
        const next = start + page.addWhileRoom(lines);
        if (next < total) page.continueWith({ start: next }, `${total - next} more`);
      },
    };
  },
});

function textsOf(notebook: Notebook, picker: Picker, args: SearchArguments): CellTexts[] {
  return [...new Set(picker.findOrAll(args))].flatMap((index) => {
    const cell = notebook.cells.at(index);
    if (args.cell_type && cell.type !== args.cell_type) return [];
    return { index, source: cell.source, outputs: args.outputs ? outputTexts(cell) : undefined };
  });
}

/** Counts all matching lines, and gives those from number `start` to `end`. */
function hitsIn(
  texts: readonly CellTexts[],
  pattern: Pattern,
  start: number,
  end: number,
): { hits: Hit[]; count: number } {
  const hits: Hit[] = [];
  let count = 0;
  const isOnPage = (number: number): boolean => number >= start && number < end;
  for (const { index, source, outputs } of texts) {
    for (const { line, excerpt } of matchingLines(source, pattern)) {
      if (isOnPage(count++)) hits.push({ index, line, text: excerpt() });
    }
    for (const { line, excerpt, mime } of outputs ? matchesInOutputs(outputs, pattern) : []) {
      if (isOnPage(count++)) {
        hits.push({ index, line, text: excerpt(), in: "output", ...(mime && { mime: clip(mime, 80) }) });
      }
    }
  }
  return { hits, count };
}

function lineOf({ index, id, line, text, in: where, mime }: Match): string {
  return `  cell ${index} (${id}) ${where ?? "line"}${mime ? ` ${mime}` : ""} ${line}: ${text}`;
}
