import { compactJson } from "../../json/compact.ts";
import type { Json } from "../../json/value.ts";
import { fingerprint } from "../../text/fingerprint.ts";
import { htmlToText } from "../../text/html_text.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import { withoutIncidental } from "./member_changes.ts";
import { type CellResult, resultsOf } from "./results.ts";
import { CELL_NOISE, NOTEBOOK_NOISE, steadyText } from "./run_noise.ts";

const LONGEST_VALUE = 300;
const WORD = /[\p{L}\p{N}]+/gu;

/**
 * A whole notebook as text that compares well line by line. It has no positions, ids, execution counts or timings,
 * which would change in cells that did not. Images and large values stand as fingerprints, so a change in one shows.
 */
export function plainText(notebook: Notebook): string {
  const metadata = metadataLines(notebook.metadata, NOTEBOOK_NOISE);
  return [`nbformat ${notebook.version}`, ...metadata, ...notebook.cells.map(cellLines).flat()].join("\n");
}

function cellLines(cell: Cell): string[] {
  const results = resultsOf(cell, false);
  return [
    "",
    `--- ${cell.type}`,
    ...metadataLines(cell.metadata, CELL_NOISE),
    cell.source,
    ...[...cell.attachments].map(([name, bundle]) => `--- attachment ${name} ${fingerprintOf(bundle)}`),
    ...results.length > 0 ? ["--- output"] : [],
    ...results.flatMap(resultLines),
  ];
}

function resultLines({ part, forms }: CellResult): string[] {
  const text = steadyText(part.text, false);
  const lines = [text];
  for (const mime of [...forms.keys()].filter((mime) => mime !== "text/plain").sort()) {
    const content = forms.get(mime)!;
    lines.push(`--- ${mime} #${fingerprint(content)}`);
    // A table's HTML mostly repeats its plain text, and is shown only where it says more.
    const visible = mime === "text/html" ? htmlToText(content) : "";
    if (!new Set(visible.match(WORD)).isSubsetOf(new Set(text.match(WORD)))) lines.push(visible);
  }
  return lines;
}

function metadataLines(metadata: Json | undefined, noise: readonly string[]): string[] {
  return [...metadata?.members ?? []].flatMap(([key, stored]) => {
    const value = withoutIncidental(stored, key, noise);
    if (!value) return [];
    const text = compactJson(value, true);
    return `metadata ${key}: ${text.length <= LONGEST_VALUE ? text : "#" + fingerprint(text)}`;
  }).sort();
}

/** Editors cut an attachment's base64 into lines in different ways. */
function fingerprintOf(bundle: Json): string {
  const forms = Array.from(bundle.members, ([mime, form]) => `${mime} ${readMultiline(form).replace(/\s/g, "")}`);
  return "#" + fingerprint(forms.sort().join());
}
