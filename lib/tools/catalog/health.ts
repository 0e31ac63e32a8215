/** Checking and repairing. */
import { NbEditError } from "../../base/error.ts";
import { checkNotebook as check, problemOf } from "../../notebook/repair/check.ts";
import { CONFLICT_CHOICES, repair } from "../../notebook/repair/repair.ts";
import type { Problem } from "../../notebook/rules/site.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { choice, flag, optional, texts } from "../schema.ts";
import { defineTool, type Fields, type NotebookFile } from "../tool.ts";
import { pageOf, someOf } from "../view/bounds.ts";
import { writeReply } from "../view/write_reply.ts";
import { START } from "./shared.ts";

const PAGE_SIZE = 100;

type Finding = Problem & { readonly path?: string };

export const checkNotebook = defineTool({
  name: "check_notebook",
  description: "Validate a notebook or a folder.",
  details: "An error is what Jupyter's reader or validator rejects; a warning hurts elsewhere. On the CLI, an error " +
    "means exit code 1, and several paths may be given, as pre-commit does.",
  returns: "{ok, problems: [{code, severity, message, index?, line?, fixable, path?}]}",
  positionals: ["more_paths"],
  example: "notebooks/",
  effect: "reads",
  unlisted: ["start"],
  cliArguments: ["more_paths"],
  args: { start: START, more_paths: texts("More notebooks or folders") },
  run(workspace, { path, start = 0, more_paths = [] }) {
    const isOneFile = more_paths.length === 0 && !workspace.isFolder(path);
    const byFile: Finding[][] = isOneFile ? [problemsOf(workspace.read(path))] : [];
    const visit = (path: string, read: () => NotebookFile): void => {
      try {
        byFile.push(problemsOf(read()).map((problem) => ({ path, ...problem })));
      } catch (error) {
        if (!(error instanceof NbEditError)) throw error;
        byFile.push([{ path, code: error.code, severity: "error", message: error.message, at: "" }]);
      }
    };
    for (const each of isOneFile ? [] : [path, ...more_paths]) workspace.eachNotebook(each, visit);

    const { error: errors = [], warning: warnings = [] } = Object.groupBy(byFile.flat(), ({ severity }) => severity);
    const problems = [...errors, ...warnings];
    const ok = errors.length === 0;
    return {
      isNegative: !ok,
      json: () => ({
        ok,
        problems: pageOf(problems, start, workspace.most(PAGE_SIZE), problemFields),
        ...(!isOneFile && { checked: byFile.length }),
      }),
      text(page) {
        const fixable = problems.filter(({ fix }) => fix).length;
        page.add(
          `${ok ? "ok" : "not ok"}: ${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}` +
            (isOneFile ? "" : ` in ${counted(byFile.length, "notebook")}`) +
            (fixable > 0 ? `; repair_notebook fixes ${fixable}` : ""),
          ok ? "good" : "bad",
        );
        page.addList(problems, start, (problem) => problemLine(problem) + (problem.fix ? " (fixable)" : ""));
      },
    };
  },
});

export const repairNotebook = defineTool({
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
    const most = workspace.most(PAGE_SIZE);
    const fields = {
      fixed: someOf(fixed.map(({ code, message, index, line, fix }) => ({ code, message, index, line, fix })), most),
      remaining: someOf(remaining.map(problemFields), most),
    };
    return writeReply(workspace, written, fields, [], [
      ...alike(fixed).map((group) =>
        `${args.dry_run ? "to fix" : "fixed"}: ${problemLine(group[0]!, group)} Repair ${group[0]!.fix}.`
      ),
      ...alike(remaining).map((group) => `remains: ${problemLine(group[0]!, group)}`),
    ]);
  },
});

function problemsOf(file: NotebookFile): Problem[] {
  try {
    return check(file.open());
  } catch (error) {
    if (error instanceof NbEditError) return [problemOf(error, file.bytes)];
    throw error;
  }
}

function problemFields({ path, code, severity, message, index, line, fix }: Finding): Fields {
  return { path, code, severity, message, index, line, fixable: fix !== undefined };
}

/** Problems that differ only in their place, which a faulty writer leaves in every cell. */
function alike(problems: readonly Problem[]): Problem[][] {
  return [...Map.groupBy(problems, ({ code, message, fix }) => [code, message, fix].join()).values()];
}

function problemLine(problem: Finding, group: readonly Problem[] = [problem]): string {
  const { path, severity, code, message } = problem;
  const [cells, lines] = [group.flatMap(({ index }) => index ?? []), group.flatMap(({ line }) => line ?? [])];
  const place = cells.length > 0
    ? ` in cell ${listSome(cells)}`
    : lines.length > 0
    ? ` on line ${listSome(lines)}`
    : "";
  return `${path ? `${path}: ` : ""}${severity} ${code}${place}: ${message}`;
}
