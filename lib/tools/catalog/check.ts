import { asRefusal } from "../../base/error.ts";
import { toolCall } from "../../base/words.ts";
import { checkNotebook as check, problemOf } from "../../notebook/repair/check.ts";
import type { Problem } from "../../notebook/rules/site.ts";
import { counted } from "../../text/excerpts.ts";
import { cliOnly, texts, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { type Paged, pageOf } from "../view/paging.ts";
import { type Finding, problemFields, problemLine, PROBLEMS_PER_PAGE, type ProblemView } from "../view/problems.ts";
import type { FoundNotebook, NotebookFile, Workspace } from "../workspace.ts";
import { START } from "./shared.ts";

interface CheckArguments {
  readonly start?: number;
  readonly more_paths?: readonly string[];
}

interface Checked {
  ok: boolean;
  problems: Paged<ProblemView>;
  /** How many notebooks, unless one file was given. */
  checked?: number;
}

export const checkNotebook: ReadTool<CheckArguments, Checked> = defineRead({
  name: "check_notebook",
  description: "Validate a notebook or a folder.",
  details: "An error is what Jupyter's reader or validator rejects; a warning hurts elsewhere. On the CLI, an error " +
    "means exit code 1, and several paths may be given, as pre-commit does.",
  returns: "{ok, problems: [{code, severity, message, index?, line?, fixable, path?}]}",
  positionals: ["more_paths"],
  example: "notebooks/",
  args: { start: unlisted(START), more_paths: cliOnly({ ...texts("More notebooks or folders"), path: "read" }) },
  run(workspace, { path, start = 0, more_paths = [] }) {
    const isOneFile = more_paths.length === 0 && !workspace.isFolder(path);
    const byFile: Finding[][] = isOneFile ? [problemsOf(workspace.read(path), workspace)] : [];
    for (const given of isOneFile ? [] : [path, ...more_paths]) {
      for (const found of workspace.notebooksIn(given)) byFile.push(findingsOf(found, workspace));
    }

    const { error: errors = [], warning: warnings = [] } = Object.groupBy(byFile.flat(), ({ severity }) => severity);
    const problems = [...errors, ...warnings];
    const ok = errors.length === 0;
    return {
      isNegative: !ok,
      json: () => ({
        ok,
        problems: pageOf(problems, start, workspace.most(PROBLEMS_PER_PAGE), problemFields),
        ...(!isOneFile && { checked: byFile.length }),
      }),
      text(page) {
        const fixable = problems.filter(({ fix }) => fix).length;
        page.add(
          `${ok ? "ok" : "not ok"}: ${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}` +
            (isOneFile ? "" : ` in ${counted(byFile.length, "notebook")}`) +
            (fixable > 0 ? `; ${workspace.spell(toolCall("repair_notebook"))} fixes ${fixable}` : ""),
          ok ? "good" : "bad",
        );
        page.addList(problems, start, (problem) => problemLine(problem) + (problem.fix ? " (fixable)" : ""));
      },
    };
  },
});

function findingsOf({ path, read }: FoundNotebook, workspace: Workspace): Finding[] {
  try {
    return problemsOf(read(), workspace).map((problem) => ({ path, ...problem }));
  } catch (error) {
    const { code, words } = asRefusal(error);
    return [{ path, code, severity: "error", message: workspace.spell(words), at: "" }];
  }
}

function problemsOf(file: NotebookFile, workspace: Workspace): Problem[] {
  try {
    return check(file.open());
  } catch (thrown) {
    const error = asRefusal(thrown);
    return [{ ...problemOf(error, file.bytes), message: workspace.spell(error.words) }];
  }
}
