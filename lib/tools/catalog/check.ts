import { asRefusal } from "../../base/error.ts";
import { toolCall } from "../../base/words.ts";
import { isPython } from "../../notebook/model/language.ts";
import { codeProblemsIn, skipWarning } from "../../notebook/flow/problems.ts";
import { skippedIn } from "../../notebook/flow/program.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { checkNotebook as check, problemOf } from "../../notebook/repair/check.ts";
import { CONFLICT } from "../../notebook/checks/conflicts.ts";
import { counted } from "../../text/excerpts.ts";
import { cliOnly, flag, texts, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { asError, type CodeFinding, codeProblemLine, codeProblemsPage } from "../view/code_problems.ts";
import { type Paged, pageOf } from "../view/paging.ts";
import { type Finding, problemFields, problemLine, PROBLEMS_PER_PAGE, type ProblemView } from "../view/problems.ts";
import type { FoundNotebook, NotebookFile, Workspace } from "../../workspace/workspace.ts";
import { START } from "./shared.ts";

interface CheckArguments {
  readonly strict?: boolean;
  readonly start?: number;
  readonly more_paths?: readonly string[];
}

interface Checked {
  ok: boolean;
  problems: Paged<ProblemView>;
  /** Absent unless a notebook is Python. */
  code_problems?: Paged<CodeFinding>;
  /** How many notebooks, unless one file was given. */
  checked?: number;
}

/** What was found in one file. */
interface Findings {
  readonly format: readonly Finding[];
  /** `undefined` if its code was not analysed. */
  readonly code?: readonly CodeFinding[];
}

export const checkNotebook: ReadTool<CheckArguments, Checked> = defineRead({
  name: "check_notebook",
  description: "Check a notebook or folder, running nothing: format, missing names, stale outputs.",
  details: "An error is what Jupyter's reader or validator rejects; a warning hurts elsewhere. On the CLI, an error " +
    "means exit code 1, and several paths may be given, as pre-commit does. The code_problems of a Python notebook count as " +
    "errors only with strict.",
  returns: "{ok, problems: [{code, severity, message, index?, line?, fixable, path?}], " +
    "code_problems?: [{code, index, line?, name?, message, path?}]}",
  positionals: ["more_paths"],
  example: "notebooks/",
  args: {
    strict: flag("Count code problems and merge conflicts as errors"),
    start: unlisted(START),
    more_paths: cliOnly({ ...texts("More notebooks or folders"), path: "read" }),
  },
  async run(workspace, { path, strict = false, start = 0, more_paths = [] }) {
    const isOneFile = more_paths.length === 0 && !workspace.isFolder(path);
    const byFile: Findings[] = isOneFile ? [await findingsIn(workspace.read(path), workspace)] : [];
    for (const given of isOneFile ? [] : [path, ...more_paths]) {
      for (const found of workspace.notebooksIn(given)) byFile.push(await findingsOf(found, workspace));
    }

    const inCode = byFile.flatMap(({ code = [] }) => code);
    const inFormat = byFile.flatMap(({ format }) => format)
      .map((one): Finding => strict && one.code === CONFLICT ? { ...one, severity: "error" } : one);
    const all = [...inFormat, ...strict ? inCode.map(asError) : []];
    const { error: errors = [], warning: warnings = [] } = Object.groupBy(all, ({ severity }) => severity);
    const problems = [...errors, ...warnings];
    const ok = errors.length === 0;
    return {
      isNegative: !ok,
      json() {
        const most = workspace.most(PROBLEMS_PER_PAGE);
        const page = pageOf(problems, start, most, problemFields);
        const others = { total: problems.length, page };
        return {
          ok,
          problems: page,
          ...(byFile.some(({ code }) => code) && { code_problems: codeProblemsPage(inCode, { start, most, others }) }),
          ...(!isOneFile && { checked: byFile.length }),
        };
      },
      text(page) {
        const fixable = problems.filter(({ fix }) => fix).length;
        const besides = strict ? [] : inCode;
        page.add(
          `${ok ? "ok" : "not ok"}: ${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}` +
            (besides.length > 0 ? `, but ${counted(besides.length, "code problem")}` : "") +
            (isOneFile ? "" : ` in ${counted(byFile.length, "notebook")}`) +
            (fixable > 0 ? `; ${workspace.spell(toolCall("repair_notebook"))} fixes ${fixable}` : ""),
          ok ? "good" : "bad",
        );
        page.addList(
          [...problems, ...besides],
          start,
          (problem) =>
            "severity" in problem ? problemLine(problem) + (problem.fix ? " (fixable)" : "") : codeProblemLine(problem),
        );
      },
    };
  },
});

async function findingsOf({ path, read }: FoundNotebook, workspace: Workspace): Promise<Findings> {
  try {
    const { format, code } = await findingsIn(read(), workspace, path);
    return { format: format.map((one) => ({ path, ...one })), code: code?.map((one) => ({ path, ...one })) };
  } catch (error) {
    const { code, words } = asRefusal(error);
    return { format: [{ path, code, severity: "error", message: workspace.spell(words), at: "" }] };
  }
}

/** `path` names the file among several. */
async function findingsIn(file: NotebookFile, workspace: Workspace, path?: string): Promise<Findings> {
  try {
    const notebook = file.open();
    return { format: check(notebook), code: await codeFindingsIn(notebook, workspace, path) };
  } catch (thrown) {
    const error = asRefusal(thrown);
    return { format: [{ ...problemOf(error, file.bytes), message: workspace.spell(error.words) }] };
  }
}

async function codeFindingsIn(
  notebook: Notebook,
  { analysis }: Workspace,
  path: string | undefined,
): Promise<CodeFinding[] | undefined> {
  if (!isPython(notebook)) return undefined;
  await analysis.analyzer.load();
  return analysis.ask(notebook, (program) => {
    for (const cell of skippedIn(program.cells)) analysis.warn((path ? `${path}: ` : "") + skipWarning(cell));
    return codeProblemsIn(program);
  }, path);
}
