/** From indices and ids to positions. Every bad one is named. */
import { asRefusal, NbEditError } from "../../base/error.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import type { Notebook } from "../model/notebook.ts";

/** Explaining a bad id may take a pass over all cells, so a long list stops at what a message can hold. */
const MOST_BAD_IDS = 10;

export function findIds(notebook: Notebook, ids: readonly string[]): number[] {
  const found: number[] = [];
  const failures: { id: string; error: NbEditError }[] = [];
  for (const id of ids) {
    try {
      found.push(notebook.ids.indexOf(id));
    } catch (error) {
      if (failures.push({ id, error: asRefusal(error) }) === MOST_BAD_IDS) break;
    }
  }
  const [first, ...others] = failures;
  if (!first) return found;
  const more = others.length > 0 ? ` These fail too: ${others.map(({ id }) => quote(id)).join(", ")}.` : "";
  throw new NbEditError(first.error.code, [first.error.finding, more], first.error);
}

export function checkIndices(indices: readonly number[], cellCount: number, highest: number): void {
  const bad = indices.filter((index) => index < 0 || index > highest);
  if (bad.length === 0) return;
  const valid = highest < 0 ? "Insert a cell first" : `Use 0 to ${highest}`;
  throw new NbEditError(
    "bad_index",
    `Index ${listSome(bad)} is out of range: notebook has ${cellCount} cell(s). ` +
      `${valid}${bad.some((index) => index < 0) ? "; a negative index is not allowed" : ""}.`,
  );
}
