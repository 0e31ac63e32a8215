/** What Jupyter accepts but what hurts elsewhere, and what only the author can put right. */
import type { Buffer } from "node:buffer";
import { asBuffer, skipSpace } from "../../json/bytes.ts";
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import { endsLine } from "../../text/lines.ts";
import { missingAttachments } from "../model/attachments.ts";
import type { Cell } from "../model/cell.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { isSplitIntoCharacters } from "../schema/characters.ts";
import { Site } from "../schema/site.ts";
import type { CheckedNotebook } from "./rule.ts";

export function hazards({ notebook }: CheckedNotebook): Diagnostic[] {
  const site = new Site(notebook.minor);
  const hasNonFinite = mayHoldNonFinite(asBuffer(notebook.storage.root.bytes));
  if (hasNonFinite) checkFinite(notebook.shell.without("cells"), site);
  let latestRun = -1;
  let isInOrder = true;
  notebook.cells.forEach((cell, index) => {
    const here = site.inCell(index);
    if (hasNonFinite) checkFinite(cell.json, here);
    checkLineEnds(cell, here);
    checkRepeatedKeys(cell.json, here);
    for (const name of missingAttachments(cell)) {
      const complaint = `refers to the attachment ${quote(name)}, which the cell does not hold.`;
      here.in("source").report("warning", "missing_attachment", complaint);
    }
    const run = cell.type === "code" ? cell.executionCount : null;
    if (run === null || !isInOrder) return;
    if (run < latestRun) {
      const complaint = `was run out of order: as number ${run}, below a cell that has ${latestRun}. ` +
        "Running from the top may give other results.";
      here.report("warning", "out_of_order", complaint);
      isInOrder = false;
    }
    latestRun = run;
  });
  return site.problems;
}

/** Two cells fuse like this when the braces between them are lost. */
function checkRepeatedKeys(cell: Json, site: Site): void {
  const members = cell.members;
  const hidden = cell.entries.find(({ key, value }) => members.has(key) && !value.equals(members.get(key)));
  if (!hidden) return;
  site.in(hidden.key).report(
    "warning",
    "repeated_key",
    "is there twice. Only the last is read, and Jupyter's next save drops the other. Separate them in a text editor.",
  );
}

function checkLineEnds(cell: Cell, site: Site): void {
  const lines = cell.json.get("source")?.items.map((line) => line.text ?? "") ?? [];
  const last = lines.findLastIndex((line) => line !== "");
  const at = lines.findIndex((line, at) =>
    at < last && line !== "" && !endsLine(line) && !/^[\r\n]/.test(lines[at + 1]!)
  );
  if (at < 0 || isSplitIntoCharacters(cell.json.get("source"))) return;
  site.in("source").in(at).report(
    "warning",
    "missing_newline",
    `lacks its newline, so Jupyter joins ${quote(lines[at]!, 40)} with what follows. ` +
      "If these are separate lines, write the source anew.",
  );
}

/** Spares most notebooks the walk through every value. */
function mayHoldNonFinite(bytes: Buffer): boolean {
  return ["NaN", "Infinity"].some((word) => {
    for (let at = bytes.indexOf(word); at >= 0; at = bytes.indexOf(word, at + 1)) {
      if (",]}".includes(String.fromCharCode(bytes[skipSpace(bytes, at + word.length)] ?? 0))) return true;
    }
    return false;
  });
}

/** Reports the first such number only. Returns whether there is none. */
function checkFinite(value: Json, site: Site): boolean {
  if (value.kind === "number" && /[NI]/.test(value.literal!)) {
    site.report("warning", "non_finite_number", `is a bare ${value.literal}, which only Python reads as JSON.`);
    return false;
  }
  return value.entries.every(({ key, value: inner }, at) =>
    inner.kind === "string" || checkFinite(inner, site.in(value.kind === "list" ? at : key))
  );
}
