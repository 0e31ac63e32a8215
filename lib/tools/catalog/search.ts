import { asRefusal } from "../../base/error.ts";
import { argument } from "../../base/words.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { outputText } from "../../notebook/outputs/outputs.ts";
import { Picker, type Picking } from "../../notebook/pick/picker.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { toLf } from "../../text/line_ends.ts";
import { compilePattern, MatchClock, namesCr } from "../../text/pattern.ts";
import { refuseNamedCells } from "../arguments.ts";
import { flag, text } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { nextStartOf, type Paged, paginate, someOf } from "../view/paging.ts";
import { MATCHING, type Matching, picking, START } from "./shared.ts";

const PAGE_SIZE = 50;
const MOST_UNREADABLE = 10;
/** Of a longer line, the part around the match is shown. */
const LONGEST_LINE = 160;

interface Match {
  readonly path: string;
  readonly index: number;
  readonly id: string;
  readonly line: number;
  readonly text: string;
  readonly in?: "output";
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
  description: "Find text in a notebook, or in all notebooks under a folder.",
  details: "Each matching line counts once. Over MCP a page has 50. A folder search skips .ipynb_checkpoints, .git, " +
    "node_modules and links that leave --root, and names the notebooks that it cannot read.",
  returns: "{matches: [{path, index, id, line, text, in?}], total, unreadable?}",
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
    const pattern = compilePattern(query, args);
    const isExact = namesCr(query, args);
    const end = start + workspace.most(PAGE_SIZE);
    const matches: Match[] = [];
    const unreadable: { path: string; code: string }[] = [];
    let total = 0;

    const search = (path: string, notebook: Notebook, picker: Picker): void => {
      const texts = [...new Set(picker.findOrAll(args))].map((index) => {
        const cell = notebook.cells.at(index);
        if (args.cell_type && cell.type !== args.cell_type) return [];
        const output = args.outputs ? [{ index, text: outputText(cell), where: { in: "output" as const } }] : [];
        return [{ index, text: cell.source, where: {} }, ...output];
      }).flat();
      const found = new MatchClock().run(query, () => {
        const shown = [];
        let count = total;
        for (const { index, text, where } of texts) {
          for (const { line, excerpt } of matchingLines(isExact ? text : toLf(text), pattern)) {
            if (count >= start && count < end) shown.push({ index, line, text: excerpt(), ...where });
            count++;
          }
        }
        return { shown, count };
      });
      total = found.count;
      for (const { index, ...rest } of found.shown) {
        matches.push({ path, index, id: notebook.ids.idOf(index), ...rest });
      }
    };

    if (!workspace.isFolder(args.path)) {
      const notebook = workspace.read(args.path).open();
      search(args.path, notebook, workspace.picker(notebook));
    } else {
      refuseNamedCells(searchCells.args, args, workspace.vocabulary);
      for (const { path, read } of workspace.notebooksIn(args.path)) {
        let notebook: Notebook;
        try {
          notebook = read().open();
        } catch (error) {
          unreadable.push({ path, code: asRefusal(error).code });
          continue;
        }
        search(path, notebook, new Picker(notebook, { vocabulary: workspace.vocabulary, mayLackSection: true }));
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
        const lines = matches.map(({ path, index, id, line, text, in: where }, at) =>
          `${path === matches[at - 1]?.path ? "" : path + "\n"}  cell ${index} (${id}) ${
            where ?? "line"
          } ${line}: ${text}`
        );
        const next = start + page.addWhileRoom(lines);
        if (next < total) page.continueWith({ start: next }, `${total - next} more`);
      },
    };
  },
});

function* matchingLines(text: string, pattern: RegExp): Generator<{ line: number; excerpt: () => string }> {
  const lineEndFrom = (at: number): number => {
    const end = text.indexOf("\n", at);
    return end < 0 ? text.length : end;
  };
  let [line, lineStart, lineEnd] = [1, 0, lineEndFrom(0)];
  pattern.lastIndex = 0;
  for (let match; text !== "" && (match = pattern.exec(text)); pattern.lastIndex = lineEnd + 1) {
    for (; lineEnd < match.index; line++) lineEnd = lineEndFrom(lineStart = lineEnd + 1);
    const from = Math.max(lineStart, Math.min(match.index - LONGEST_LINE / 4, lineEnd - LONGEST_LINE));
    const to = Math.min(lineEnd, from + LONGEST_LINE);
    const excerpt = (): string =>
      (from > lineStart ? "…" : "") + text.slice(from, to).replace(/^[\udc00-\udfff]|[\ud800-\udbff\r]$/g, "") +
      (to < lineEnd ? "…" : "");
    yield { line, excerpt };
  }
}
