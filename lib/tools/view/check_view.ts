/** Check's reply. In text the faults come first, and stale outputs and what was not analysed take a line each. */
import { say, toolCall } from "../../base/words.ts";
import type { AnalysisGap } from "../../notebook/checks/code.ts";
import { CONFLICT } from "../../notebook/checks/conflicts.ts";
import { counted, listRanges } from "../../text/excerpts.ts";
import type { Audience, Page } from "./page.ts";
import { isCut, LIST_ROOM, type Paged, pageOf, paginate, someOf } from "./paging.ts";
import {
  type Finding,
  pathPrefix,
  problemFields,
  problemLine,
  PROBLEMS_PER_PAGE,
  type ProblemView,
} from "./problems.ts";
import type { View } from "./reply.ts";

const STALE = "stale_output";
/** A guess, which not even a strict check counts. */
const MAYBE_STALE = "maybe_stale_output";
const MOST_GAPS = 20;

/** What was found in one file. `path` is set in each part where several notebooks are checked. */
export interface FileFindings {
  readonly problems: readonly Finding[];
  /** `undefined` if its code was not analysed. */
  readonly code?: readonly Finding[];
  readonly gap?: PlacedGap;
}

type PlacedGap = AnalysisGap & { readonly path?: string };

export interface CheckData {
  readonly files: readonly FileFindings[];
  readonly isOneFile: boolean;
  readonly isStrict: boolean;
  readonly start: number;
}

/** What check replies. */
export interface Checked {
  ok: boolean;
  problems: Paged<ProblemView>;
  /** Absent unless a notebook is Python. */
  code_problems?: Paged<Pick<Finding, "code" | "index" | "line" | "name" | "message" | "path">>;
  /** The code that was not looked at. Absent if there is none. */
  not_analysed?: Paged<PlacedGap>;
  /** How many notebooks, unless one file was given. */
  checked?: number;
}

export const CHECK_VIEW: View<CheckData, Checked> = { json: checkJson, text: addCheck };

export function isOk(data: CheckData): boolean {
  return problemsOf(data).every(({ severity }) => severity !== "error");
}

/** Errors first. A strict check has the code problems among them. */
function problemsOf(data: CheckData): Finding[] {
  const asError = (finding: Finding): Finding => ({ ...finding, severity: "error" });
  const own = data.files.flatMap(({ problems }) => problems);
  const counting = codeProblemsOf(data).filter(({ code }) => code !== MAYBE_STALE);
  const all = data.isStrict
    ? [...own.map((one) => one.code === CONFLICT ? asError(one) : one), ...counting.map(asError)]
    : own;
  const { error = [], warning = [] } = Object.groupBy(all, ({ severity }) => severity);
  return [...error, ...warning];
}

function isStale({ code }: Finding): boolean {
  return code === STALE || code === MAYBE_STALE;
}

/** Stale outputs last, since there may be hundreds. */
function codeProblemsOf({ files }: CheckData): Finding[] {
  return files.flatMap(({ code = [] }) => code).sort((a, b) => Number(isStale(a)) - Number(isStale(b)));
}

/** `start` counts through the other problems first, and then through those of the code. */
function checkJson(data: CheckData, audience: Audience): Checked {
  const { files, isOneFile, start } = data;
  const problems = problemsOf(data);
  const inCode = codeProblemsOf(data);
  const gaps = files.flatMap(({ gap }) => gap ?? []);
  const most = audience.most(PROBLEMS_PER_PAGE);
  const page = pageOf(problems, start, most, problemFields);
  const codePage = paginate({
    total: inCode.length,
    start: Math.max(start - problems.length, 0),
    most: page.some(isCut) ? 0 : most - page.length,
    room: LIST_ROOM - JSON.stringify(page).length,
    show(position) {
      const { path, code, index, line, name, message } = inCode[position]!;
      return { path, code, index, line, name, message };
    },
    startOf: (position) => problems.length + position,
  });
  return {
    ok: isOk(data),
    problems: page,
    ...(files.some(({ code }) => code) && { code_problems: codePage }),
    ...(gaps.length > 0 && { not_analysed: someOf(gaps, audience.most(MOST_GAPS)) }),
    ...(!isOneFile && { checked: files.length }),
  };
}

function addCheck(data: CheckData, page: Page): void {
  const { files, isOneFile, isStrict, start } = data;
  const problems = problemsOf(data);
  const { error: errors = [], warning: warnings = [] } = Object.groupBy(problems, ({ severity }) => severity);
  const inCode = codeProblemsOf(data);
  const faults = isStrict ? [] : inCode.filter((problem) => !isStale(problem));
  const stale = inCode.filter(isStale);
  const fixable = problems.filter(({ fix }) => fix).length;

  const counts = [
    [errors.length, "error"],
    [faults.length, "code problem"],
    [warnings.length, "warning"],
    [isStrict ? 0 : stale.filter(({ code }) => code === STALE).length, "stale output"],
    [stale.filter(({ code }) => code === MAYBE_STALE).length, "maybe stale output"],
  ] as const;
  const found = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun)).join(", ");
  const verdict = errors.length > 0 ? `not ok: ${found}` : found ? `found ${found}` : "ok: 0 errors, 0 warnings";
  const where = isOneFile ? "" : ` in ${counted(files.length, "notebook")}`;
  const advice = fixable > 0 ? say`. ${toolCall("repair_notebook")} fixes ${fixable}.` : "";
  page.add(page.spell([verdict + where, advice]), found ? "bad" : "good");

  const lineOf = (problem: Finding): string => problemLine(problem) + (problem.fix ? " (fixable)" : "");
  const lines = [
    ...errors.filter((problem) => !isStale(problem)).map(lineOf),
    ...faults.map(faultLine),
    ...warnings.map(lineOf),
    ...Array.from(Map.groupBy(stale, ({ path, code }) => `${code} ${path}`).values(), staleLine),
    ...files.flatMap(({ gap }) => gap ? gapLine(gap) : []),
  ];
  page.addList(lines, start, (line) => line);
}

function faultLine({ path, code, index, line, message }: Finding): string {
  return `${pathPrefix(path)}${code} in cell ${index}${line ? `, line ${line}` : ""}: ${message}`;
}

function staleLine(stale: readonly Finding[]): string {
  const { path, code, message } = stale[0]!;
  const cells = listRanges(stale.flatMap(({ index }) => index ?? []));
  return `${pathPrefix(path)}${code} in cell ${cells}${stale.length > 1 ? ". The first" : ""}: ${message}`;
}

function gapLine({ path, index, reason }: PlacedGap): string {
  return `${pathPrefix(path)}not analysed${index === undefined ? "" : " in full"}: ${reason}`;
}
