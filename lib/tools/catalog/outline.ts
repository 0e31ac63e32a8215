import { stripVTControlCharacters } from "node:util";
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { summaryOf } from "../../notebook/model/summary.ts";
import { imagesOf } from "../../notebook/outputs/images.ts";
import { errorName, outputBytes } from "../../notebook/outputs/outputs.ts";
import { clip, counted, formatSize, listSome } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import { flag } from "../schema.ts";
import { defineTool, type Fields } from "../tool.ts";
import { START } from "./shared.ts";

const MOST_CELLS = 500;
const LARGE_OUTPUT_BYTES = 10_000;
const LONGEST_TEXT_SUMMARY = 60;

export const listCells = defineTool({
  name: "list_cells",
  description: "Outline a notebook: each cell's index, id, type, summary and errors. Start here.",
  details: "Over MCP the outline is cut after 500 cells; the CLI prints it whole. As text it has a line per cell: " +
    "index, id, type, number of lines, then in brackets any error, tags, outputs (with their size if large) and image.",
  returns: "a list of {index, id, type, summary, num_lines, has_outputs, has_error}",
  example: "analysis.ipynb --headings-only",
  effect: "reads",
  args: { start: START, headings_only: flag("Only the cells with a Markdown heading") },
  run(workspace, { path, start = 0, headings_only }) {
    const notebook = workspace.read(path).open();
    const { cells, ids } = notebook;
    const indices = cells.indices().slice(start)
      .filter((index) => !headings_only || cells.at(index).headings.length > 0);
    const summary = (cell: Cell): string => headings_only ? headingsText(cell) : summaryOf(cell);
    return {
      json() {
        const entries: Fields[] = indices.slice(0, workspace.most(MOST_CELLS)).map((index) => {
          const cell = cells.at(index);
          return {
            index,
            id: ids.idOf(index),
            type: clip(cell.type, 40),
            summary: summary(cell),
            num_lines: countLines(cell.source),
            has_outputs: cell.outputs.length > 0,
            has_error: errorName(cell) !== undefined,
          };
        });
        const omitted = indices.length - entries.length;
        return omitted > 0 ? [...entries, { omitted, next_start: indices[entries.length] }] : entries;
      },
      text(page) {
        page.add(headerOf(notebook), "heading");
        function* lines(): Generator<string> {
          for (const index of indices) {
            const cell = cells.at(index);
            yield `${index} ${ids.idOf(index)} ${lineOf(cell, summary(cell))}`;
          }
        }
        const shown = page.addWhileRoom(lines(), (line) => /^\S+ \S+ \S+ \S+ \[error/.test(line) ? "bad" : undefined);
        if (shown < indices.length) page.continueWith({ start: indices[shown] }, `${indices.length - shown} more`);
      },
    };
  },
});

/** The rev, the version, the kernel, the counts, and where the errors are. */
export function headerOf(notebook: Notebook): string {
  const counts = new Map<string, number>();
  const failed: number[] = [];
  notebook.cells.forEach((cell, index) => {
    counts.set(cell.type, (counts.get(cell.type) ?? 0) + 1);
    if (errorName(cell) !== undefined) failed.push(index);
  });
  const kernel = notebook.metadata?.get("kernelspec")?.get("name")?.text;
  const types = listSome([...counts].map(([type, count]) => `${count} ${clip(type, 20)}`), 4);
  return oneLine(
    `rev ${notebook.rev}, nbformat ${notebook.version}, ${kernel ? `kernel ${clip(kernel, 60)}` : "no kernel"}, ` +
      `${counted(notebook.cells.length, "cell")}${types && ` (${types})`}` +
      (failed.length > 0 ? `, error in cell ${listSome(failed)}` : ""),
  );
}

function lineOf(cell: Cell, summary: string): string {
  const [error, size] = [errorName(cell), outputBytes(cell)];
  const marks = [
    error && `error ${clip(error, 40)}`,
    cell.tags.length > 0 && `tags ${listSome(cell.tags.map((tag) => clip(tag, 40)), 6)}`,
    size >= LARGE_OUTPUT_BYTES ? `out ${formatSize(size)}` : cell.outputs.length > 0 && !error && "out",
    imagesOf(cell).length > 0 && "image",
  ].filter(Boolean);
  const gist = clip(oneLine(summary.replaceAll("\n", " / ")), LONGEST_TEXT_SUMMARY);
  const type = cell.type === "markdown" ? "md" : clip(cell.type, 20);
  return oneLine(`${type} ${countLines(cell.source)}L ${marks.length > 0 ? `[${marks.join("; ")}] ` : ""}${gist}`);
}

function headingsText(cell: Cell): string {
  return cell.headings.slice(0, 3).map(({ level, text }) => clip(`${"#".repeat(level)} ${text}`, 100)).join("\n");
}

function oneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/[\s\p{Cc}]+/gu, " ").trim();
}
