import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { fingerprint } from "../../text/fingerprint.ts";
import { readMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import { outputText } from "../outputs/outputs.ts";

const LONGEST_VALUE = 300;

/**
 * A whole notebook as text that compares well line by line. It has no positions, ids or execution counts, which
 * would change in cells that did not. Images and large values stand as fingerprints, so a change in one shows.
 */
export function plainText(notebook: Notebook): string {
  return [`nbformat ${notebook.version}`, ...metadataLines(notebook.metadata), ...notebook.cells.map(cellLines).flat()]
    .join("\n");
}

function cellLines(cell: Cell): string[] {
  const output = outputText(cell);
  const payloads = cell.outputs.flatMap((each) => [...each.get("data")?.members ?? []])
    .filter(([mime]) => !mime.startsWith("text/"));
  return [
    "",
    `--- ${cell.type}`,
    ...metadataLines(cell.metadata),
    cell.source,
    ...[...cell.attachments].map(([name, bundle]) => `--- attachment ${name} ${markOf(bundle)}`),
    ...cell.outputs.length > 0 ? ["--- output", output] : [],
    ...payloads.map(([mime, value]) => `--- ${mime} ${markOf(value)}`),
  ];
}

function metadataLines(metadata: Json | undefined): string[] {
  return [...metadata?.members ?? []].map(([key, value]) => {
    const text = JSON.stringify(value.toData());
    return `metadata ${key}: ${text.length <= LONGEST_VALUE ? text : markOf(value)}`;
  }).sort();
}

function markOf(value: Json): string {
  return "#" + fingerprint(readMultiline(value).replace(/\s/g, ""));
}
