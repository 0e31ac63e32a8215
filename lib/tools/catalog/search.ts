import { asRefusal } from "../../base/error.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import {
  matchesInMetadata,
  matchesInOutputs,
  metadataTexts,
  type OutputTexts,
  outputTexts,
} from "../../notebook/outputs/search.ts";
import type { StoredText } from "../../notebook/outputs/stored_texts.ts";
import { Picker, type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { clip } from "../../text/excerpts.ts";
import { MatchClock } from "../../text/match_clock.ts";
import { matchingLines } from "../../text/matching_lines.ts";
import { Pattern } from "../../text/pattern.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { refuseNamedCells } from "../arguments.ts";
import { flag, text, unlisted } from "../schema.ts";
import { defineRead, type ReadTool, type Target } from "../tool.ts";
import { replyWith } from "../view/reply.ts";
import {
  type Match,
  MATCHES_PER_PAGE,
  MOST_MATCHES_IN_CONTEXT,
  SEARCH_VIEW,
  type SearchData,
  type SearchResult,
} from "../view/search_view.ts";
import { MATCHING, type Matching, picking, START } from "./shared.ts";

/** The arguments that find more, in the order in which they are tried. A folder is too slow to search again. */
const WIDENINGS = ["ignore_case", "outputs"] as const;

type Hit = Omit<Match, "path" | "id">;

interface CellTexts {
  /** Null for the notebook's own metadata. */
  readonly index: number | null;
  readonly source: string;
  readonly outputs?: OutputTexts;
  readonly metadata?: readonly StoredText[];
}

interface SearchArguments extends Picking, Matching {
  readonly query: string;
  readonly ignore_case?: boolean;
  readonly outputs?: boolean;
  readonly start?: number;
}

export const searchCells: ReadTool<SearchArguments, SearchResult> = defineRead({
  name: "search_cells",
  description: "Find text in a notebook or folder. Few hits come with context and output.",
  details: "Each matching line counts once. Over MCP a page has 50. A folder search skips .ipynb_checkpoints, .git, " +
    "node_modules and links that leave --root, and names the notebooks that it cannot read, or in which a regex " +
    "ran out of time. outputs covers all stored text but base64, metadata values too; a match with mime is in that form, which " +
    "read_output reads.",
  returns: "{matches: [{path, index, id, line, text, in?, mime?, key?}], total, unreadable?}",
  positionals: ["query"],
  example: '. "def load_data"',
  args: {
    query: { ...text("The text to find"), isSought: true },
    ...picking("select"),
    ...MATCHING,
    cell_type: unlisted(MATCHING.cell_type),
    ignore_case: flag("Ignore upper and lower case"),
    outputs: flag("Search the outputs too"),
    start: START,
  },
  async run(workspace, args) {
    const found = await searchAll(workspace, args);
    // A reader who finds nothing would try these next. A program gets what it asked for.
    const isWorthWidening = workspace.isForText && found.matches.total === 0 && !workspace.isFolder(args.path);
    const wider = isWorthWidening ? await firstThatFinds(workspace, args) : undefined;
    return replyWith(SEARCH_VIEW, wider ?? found);
  },
});

async function firstThatFinds(workspace: Workspace, args: SearchArguments & Target): Promise<SearchData | undefined> {
  let widened = args;
  const added: string[] = [];
  for (const name of WIDENINGS) {
    if (args[name]) continue;
    widened = { ...widened, [name]: true };
    added.push(name);
    const found = await searchAll(workspace, widened);
    if (found.matches.total > 0) return { ...found, added };
  }
  return undefined;
}

async function searchAll(workspace: Workspace, args: SearchArguments & Target): Promise<SearchData> {
  const { query, start = 0 } = args;
  const pattern = new Pattern(query, args);
  const end = start + workspace.most(MATCHES_PER_PAGE);
  const matches: Match[] = [];
  const unreadable: { path: string; code: string }[] = [];
  const shortIds: string[] = [];
  const cells: Cell[] = [];
  const counts = new Map<string, number>();
  let total = 0;

  const search = (path: string, notebook: Notebook, picker: Picker): void => {
    const texts = textsOf(notebook, picker, args);
    const { hits, count } = new MatchClock().run(pattern, () => hitsIn(texts, pattern, start - total, end - total));
    total += count;
    if (count > 0) counts.set(path, count);
    for (const { index, ...rest } of hits) {
      matches.push({ path, index, id: index === null ? null : notebook.ids.idOf(index), ...rest });
      shortIds.push(index === null ? "" : notebook.ids.shortIdOf(index));
      // A cell keeps its whole file in memory, so only those are kept whose surroundings may be shown.
      if (total <= MOST_MATCHES_IN_CONTEXT && index !== null) cells.push(notebook.cells.at(index));
    }
  };

  const isInFolder = workspace.isFolder(args.path);
  if (!isInFolder) {
    const notebook = workspace.read(args.path).open();
    search(args.path, notebook, workspace.picker(notebook));
  } else {
    refuseNamedCells(searchCells.args, args, workspace.vocabulary);
    for await (const { path, read } of workspace.progress.over([...workspace.notebooksIn(args.path)])) {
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

  const onPage = { total, start, show: (at: number) => matches[at - start] };
  const readsLikeRegex = /[|*+?[\\^$]/.test(query);
  const untried = [...isInFolder ? WIDENINGS : [], ...readsLikeRegex ? ["regex" as const] : []].filter((name) =>
    !args[name]
  );
  return { matches: onPage, shortIds, cells, counts, isInFolder, unreadable, untried };
}

function textsOf(notebook: Notebook, picker: Picker, args: SearchArguments): CellTexts[] {
  const inCells = [...new Set(picker.findOrAll(args))].flatMap((index): CellTexts | [] => {
    const cell = notebook.cells.at(index);
    if (args.cell_type && cell.type !== args.cell_type) return [];
    if (!args.outputs) return { index, source: cell.source };
    return { index, source: cell.source, outputs: outputTexts(cell), metadata: metadataTexts(cell.json) };
  });
  const coversRoot = args.outputs && !picksCells(args) && !args.cell_type;
  return coversRoot ? [...inCells, { index: null, source: "", metadata: metadataTexts(notebook.shell) }] : inCells;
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
  for (const { index, source, outputs, metadata = [] } of texts) {
    for (const { line, excerpt } of matchingLines(source, pattern)) {
      if (isOnPage(count++)) hits.push({ index, line, text: excerpt() });
    }
    for (const { line, excerpt, mime } of outputs ? matchesInOutputs(outputs, pattern) : []) {
      if (isOnPage(count++)) {
        hits.push({ index, line, text: excerpt(), in: "output", ...(mime && { mime: clip(mime, 80) }) });
      }
    }
    for (const { line, excerpt, key } of matchesInMetadata(metadata, pattern)) {
      if (isOnPage(count++)) hits.push({ index, line, text: excerpt(), in: "metadata", key: clip(key, 200) });
    }
  }
  return { hits, count };
}
