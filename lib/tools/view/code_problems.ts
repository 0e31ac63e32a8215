/** What check finds in a notebook's Python, as a reader gets it. */
import type { CodeProblem } from "../../notebook/flow/problems.ts";
import { isCut, LIST_ROOM, type Paged, paginate } from "./paging.ts";
import type { Finding } from "./problems.ts";

/** `path` is set where several notebooks are checked. */
export type CodeFinding = CodeProblem & { readonly path?: string };

/** A code problem as a strict check counts it. */
export function asError({ name: _, ...problem }: CodeFinding): Finding {
  return { ...problem, severity: "error", at: "" };
}

export function codeProblemLine({ path, code, index, line, message }: CodeFinding): string {
  return `${path ? `${path}: ` : ""}${code} in cell ${index}${line ? `, line ${line}` : ""}: ${message}`;
}

interface Position {
  /** Counts through the other problems first, and then through these. */
  readonly start: number;
  readonly most: number;
  /** How many other problems there are, and those of them that are on this page. */
  readonly others: { readonly total: number; readonly page: readonly object[] };
}

/** As many as the page still has room for. */
export function codeProblemsPage(all: readonly CodeFinding[], { start, most, others }: Position): Paged<CodeFinding> {
  const areOthersCut = others.page.some(isCut);
  return paginate({
    total: all.length,
    start: Math.max(start - others.total, 0),
    most: areOthersCut ? 0 : most - others.page.length,
    room: LIST_ROOM - JSON.stringify(others.page).length,
    show: (position) => all[position],
    startOf: (position) => others.total + position,
  });
}
