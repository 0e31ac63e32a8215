/** The reply of a repair of one notebook. */

import type { Diagnostic } from "../../notebook/model/diagnostic.ts";
import type { Repaired } from "../../notebook/repair/repair.ts";
import type { DroppedCell } from "../../notebook/repair/settle.ts";
import { clip } from "../../text/excerpts.ts";
import type { Written } from "../../workspace/workspace.ts";
import type { Audience } from "./page.ts";
import { type Paged, someOf } from "./paging.ts";
import type { DiffPosition } from "./preview.ts";
import { alike, problemFields, problemLine, PROBLEMS_PER_PAGE, type ProblemView } from "./problems.ts";
import type { View } from "./reply.ts";
import { writeReply, type WriteResult } from "./write_reply.ts";

const LONGEST_DROPPED_SOURCE = 2000;

export interface RepairResult extends WriteResult {
  fixed: Paged<Pick<Diagnostic, "code" | "message" | "index" | "line" | "fix">>;
  remaining: Paged<ProblemView>;
  /** The sources that settling conflicts took out. */
  dropped?: Paged<DroppedCell>;
}

export interface RepairData extends Pick<Repaired, "fixed" | "dropped">, DiffPosition {
  readonly written: Written;
  readonly isDryRun: boolean;
  readonly remaining: readonly Diagnostic[];
  /** Whether a side of conflicts was chosen. Only then does the JSON have `dropped`. */
  readonly hasChoice: boolean;
}

export const REPAIR_VIEW: View<RepairData, RepairResult> = {
  json: (data, audience) => writeReply(data, data.written, { fields: fieldsOf(data, audience) }).json(audience),
  text: (data, page) => writeReply(data, data.written, { fields: {}, notes: linesOf(data, page) }).text(page),
};

function fieldsOf(data: RepairData, audience: Audience): Omit<RepairResult, keyof WriteResult> {
  const most = audience.most(PROBLEMS_PER_PAGE);
  const fixed = data.fixed.map(({ code, message, index, line, fix }) => ({ code, message, index, line, fix }));
  return {
    fixed: someOf(fixed, most),
    remaining: someOf(data.remaining.map(problemFields), most),
    ...(data.hasChoice && { dropped: someOf(droppedOf(data, audience), most) }),
  };
}

function linesOf(data: RepairData, audience: Audience): string[] {
  const [fixed, dropped] = data.isDryRun ? ["to fix", "to drop"] : ["fixed", "dropped"];
  return [
    ...alike(data.fixed).map((group) => `${fixed}: ${problemLine(group[0]!, group)} Repair ${group[0]!.fix}.`),
    ...alike(data.remaining).map((group) => `remains: ${problemLine(group[0]!, group)}`),
    ...droppedOf(data, audience).map(({ side, type, source }) =>
      `${dropped}: a ${clip(type, 40)} cell of ${side}:\n${source}`
    ),
  ];
}

function droppedOf({ dropped }: RepairData, audience: Audience): DroppedCell[] {
  return dropped.map((cell) => ({ ...cell, source: clip(cell.source, audience.most(LONGEST_DROPPED_SOURCE)) }));
}
