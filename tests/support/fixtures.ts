// deno-lint-ignore-file no-explicit-any
/** Small notebooks of our own. */

export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

export const lines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function code(source: string, more: object = {}): any {
  return { cell_type: "code", execution_count: null, metadata: {}, outputs: [], source: lines(source), ...more };
}

/** A code cell that has been run. */
export function ran(source: string, ...outputs: object[]): any {
  return code(source, { execution_count: 1, outputs: outputs.length > 0 ? outputs : [stream("done\n")] });
}

export function markdown(source: string, more: object = {}): any {
  return { cell_type: "markdown", metadata: {}, source: lines(source), ...more };
}

export const stream = (text: string) => ({ name: "stdout", output_type: "stream", text: lines(text) });
export const display = (data: object) => ({ data, metadata: {}, output_type: "display_data" });
export const failure = (ename: string, evalue: string) => ({
  ename,
  evalue,
  output_type: "error",
  traceback: ["\x1b[0;31mTraceback\x1b[0m (most recent call last)", `\x1b[0;31m${ename}\x1b[0m: ${evalue}`],
});

/** From 4.5 on the cells get the ids c0, c1 and so on. A string stands for a code cell. */
export function notebookData(cells: any[], { minor = 5, metadata = {} as object } = {}): any {
  const withId = (cell: any, at: number) => minor >= 5 ? { id: `c${at}`, ...cell } : cell;
  const all = cells.map((cell) => typeof cell === "string" ? code(cell) : cell).map(withId);
  return { cells: all, metadata, nbformat: 4, nbformat_minor: minor };
}

export function sortKeys(data: any): any {
  if (Array.isArray(data)) return data.map(sortKeys);
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(Object.keys(data).sort().map((key) => [key, sortKeys(data[key])]));
}

export const asJupyter = (data: unknown): string => JSON.stringify(sortKeys(data), null, 1) + "\n";

/** The text of a notebook, spelt as Jupyter spells it. */
export const notebook = (...given: Parameters<typeof notebookData>): string => asJupyter(notebookData(...given));

export const sourceOf = (cell: any): string => [cell.source ?? []].flat().join("");
