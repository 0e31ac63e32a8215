import type { Json } from "../json/value.ts";
import type { Cell } from "../notebook/model/cell.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { blankTail } from "./lines.ts";

export type Metadata = ReadonlyMap<string, Json>;

/** As much of a cell as a script can hold. */
export interface PlainCell {
  readonly type: string;
  readonly source: string;
  readonly metadata: Metadata;
}

/** A script knows three types. A cell of any other is text that nobody runs. */
export function plainCell({ type, source, metadata }: Cell): PlainCell {
  return {
    type: type === "code" || type === "markdown" ? type : "raw",
    source,
    metadata: metadata?.members ?? new Map(),
  };
}

export function plainCells(notebook: Notebook): PlainCell[] {
  return notebook.cells.map(plainCell);
}

/** Equal for cells of one type and source. Blank lines at the end don't count: in a script they are the gap. */
export function contentKey({ type, source }: PlainCell): string {
  const lines = source.split("\n");
  return `${type}\n${lines.slice(0, lines.length - blankTail(lines)).join("\n")}`;
}

/** Whether the cell is to be run in files with this extension, if its metadata says. */
export function runsIn(extension: string, metadata: Metadata): boolean | undefined {
  if (metadata.get("run_control")?.get("frozen")?.literal === "true") return extension === ".ipynb";
  const places = activeTag(metadata)?.split("-") ?? metadata.get("active")?.text?.split(/[.,]/);
  return places?.includes(extension.slice(1));
}

/** A tag such as `active-ipynb-py`. */
export function activeTag(metadata: Metadata): string | undefined {
  return metadata.get("tags")?.items.find((tag) => tag.text?.startsWith("active-"))?.text;
}
