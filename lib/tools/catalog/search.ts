import { NbEditError } from "../../base/error.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { outputText } from "../../notebook/outputs/outputs.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { toLf } from "../../text/line_ends.ts";
import { compilePattern, MatchClock, namesCr } from "../../text/pattern.ts";
import { flag, text } from "../schema.ts";
import { defineTool } from "../tool.ts";
import { continued, someOf } from "../view/bounds.ts";
import { MATCHING, START } from "./shared.ts";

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

export const searchCells = defineTool({
  name: "search_cells",
  description: "Find text in a notebook, or in all notebooks under a folder.",
  details: "Each matching line counts once. Over MCP a page has 50. A folder search skips .ipynb_checkpoints, .git, " +
    "node_modules and links that leave --root, and names the notebooks that it cannot read.",
  returns: "{matches: [{path, index, id, line, text, in?}], total, unreadable?}",
  positionals: ["query"],
  example: '. "def load_data"',
  effect: "reads",
  args: {
    query: text("The text to find"),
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

    const search = (path: string, notebook: Notebook): void => {
      const texts = notebook.cells.map((cell, index) => {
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

    if (!workspace.isFolder(args.path)) search(args.path, workspace.read(args.path).open());
    else {
      workspace.eachNotebook(args.path, (path, read) => {
        let notebook: Notebook;
        try {
          notebook = read().open();
        } catch (error) {
          if (!(error instanceof NbEditError)) throw error;
          return void unreadable.push({ path, code: error.code });
        }
        search(path, notebook);
      });
    }

    return {
      json() {
        const next = start + matches.length;
        return {
          matches: continued(matches, start, total),
          total,
          ...(next < total && { next_start: next }),
          ...(unreadable.length > 0 && { unreadable: someOf(unreadable, workspace.most(MOST_UNREADABLE)) }),
        };
      },
      text(page) {
        page.add(counted(total, "matching line"), "heading");
        const untried = (["ignore_case", "regex", "outputs"] as const).filter((name) => !args[name]);
        if (total === 0 && untried.length > 0) page.add(`Not set: ${untried.join(", ")}.`, "dim");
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
