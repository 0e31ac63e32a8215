/** What check finds and repair mends, as a reader gets it. */
import type { Diagnostic } from "../../notebook/model/diagnostic.ts";
import { listSome } from "../../text/excerpts.ts";

export const PROBLEMS_PER_PAGE = 100;

/** `path` is set where several notebooks are checked. */
export type Finding = Diagnostic & { readonly path?: string };

export interface ProblemView extends Omit<Finding, "at" | "fix" | "name" | "remedy"> {
  readonly fixable: boolean;
}

export function problemFields({ path, code, severity, message, index, line, fix }: Finding): ProblemView {
  return { path, code, severity, message, index, line, fixable: fix !== undefined };
}

/** Problems that differ only in their place, which a faulty writer leaves in every cell. */
export function alike(problems: readonly Diagnostic[]): Diagnostic[][] {
  return [...Map.groupBy(problems, ({ code, message, fix }) => [code, message, fix].join()).values()];
}

export function problemLine(problem: Finding, group: readonly Diagnostic[] = [problem]): string {
  const { path, severity, code, message } = problem;
  const [cells, lines] = [group.flatMap(({ index }) => index ?? []), group.flatMap(({ line }) => line ?? [])];
  const place = cells.length > 0
    ? ` in cell ${listSome(cells)}`
    : lines.length > 0
    ? ` on line ${listSome(lines)}`
    : "";
  return `${pathPrefix(path)}${severity} ${code}${place}: ${message}`;
}

export function pathPrefix(path: string | undefined): string {
  return path ? `${path}: ` : "";
}
