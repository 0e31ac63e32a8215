import { checkNotebook as check } from "../../notebook/repair/check.ts";
import { CONFLICT_CHOICES, repair, type RepairOptions } from "../../notebook/repair/repair.ts";
import type { Problem } from "../../notebook/rules/site.ts";
import { choice, flag, optional } from "../schema.ts";
import { defineWrite, type WriteTool } from "../tool.ts";
import { type Paged, someOf } from "../view/paging.ts";
import { alike, problemFields, problemLine, PROBLEMS_PER_PAGE, type ProblemView } from "../view/problems.ts";
import { writeReply, type WriteResult } from "../view/write_reply.ts";

interface RepairResult extends WriteResult {
  fixed: Paged<Pick<Problem, "code" | "message" | "index" | "line" | "fix">>;
  remaining: Paged<ProblemView>;
}

export const repairNotebook: WriteTool<Pick<RepairOptions, "upgrade" | "conflicts">, RepairResult> = defineWrite({
  name: "repair_notebook",
  description: "Fix an invalid or broken notebook, or git conflicts. upgrade converts it to 4.5.",
  details: "Repair discards no content and never changes a cell's source. Where damage has more than one reading, " +
    "it refuses and says why.",
  returns: "{fixed: [{code, message, index?, line?, fix}], remaining, rev}",
  example: "analysis.ipynb --conflicts both",
  effect: "changes",
  args: {
    upgrade: flag("Convert version 3, or 4.0 to 4.4, to 4.5"),
    conflicts: optional(choice(CONFLICT_CHOICES, "Which side of git conflicts to keep")),
  },
  async run(workspace, args) {
    let fixed: readonly Problem[] = [];
    const written = await workspace.write(args, ({ bytes, rev }) => {
      const repaired = repair(bytes, rev, args);
      fixed = repaired.fixed;
      return repaired;
    });
    const remaining = check(written.notebook);
    const most = workspace.most(PROBLEMS_PER_PAGE);
    const fields = {
      fixed: someOf(fixed.map(({ code, message, index, line, fix }) => ({ code, message, index, line, fix })), most),
      remaining: someOf(remaining.map(problemFields), most),
    };
    return writeReply(workspace, args, written, {
      fields,
      notes: [
        ...alike(fixed).map((group) =>
          `${args.dry_run ? "to fix" : "fixed"}: ${problemLine(group[0]!, group)} Repair ${group[0]!.fix}.`
        ),
        ...alike(remaining).map((group) => `remains: ${problemLine(group[0]!, group)}`),
      ],
    });
  },
});
