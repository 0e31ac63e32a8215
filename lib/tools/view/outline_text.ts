/** The lines of an outline. */
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { imagesOf } from "../../notebook/outputs/images.ts";
import { errorName, outputBytes, outputText } from "../../notebook/outputs/outputs.ts";
import { clip, counted, formatSize, listSome, oneLine } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";

const LARGE_OUTPUT_BYTES = 10_000;
const SMALL_OUTPUT_BYTES = 1000;
const LONGEST_RESULT = 50;
const LONGEST_TEXT_SUMMARY = 60;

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

export function outlineLine(cell: Cell, summary: string, codeMarks: readonly string[] = []): string {
  const [error, size] = [errorName(cell), outputBytes(cell)];
  const result = error || size > SMALL_OUTPUT_BYTES ? "" : shortResultOf(cell);
  const marks = [
    error && `error ${clip(error, 40)}`,
    cell.tags.length > 0 && `tags ${listSome(cell.tags.map((tag) => clip(tag, 40)), 6)}`,
    size >= LARGE_OUTPUT_BYTES ? `out ${formatSize(size)}` : cell.outputs.length > 0 && !error && !result && "out",
    imagesOf(cell).length > 0 && "image",
    ...codeMarks,
  ].filter(Boolean);
  const gist = clip(oneLine(summary.replaceAll("\n", " / ")), LONGEST_TEXT_SUMMARY);
  const type = cell.type === "markdown" ? "md" : clip(cell.type, 20);
  return oneLine(`${type} ${countLines(cell.source)}L ${marks.length > 0 ? `[${marks.join("; ")}] ` : ""}${gist}`) +
    (result && ` → ${result}`);
}

/** A figure or a few words, which is often all that the reader came for. An object's default text says nothing. */
function shortResultOf(cell: Cell): string {
  const text = oneLine(outputText(cell));
  return text.length <= LONGEST_RESULT && !/^\[?<|^\[image/.test(text) ? text : "";
}

export function headingsText(cell: Cell): string {
  return cell.headings.slice(0, 3).map(({ level, text }) => clip(`${"#".repeat(level)} ${text}`, 100)).join("\n");
}
