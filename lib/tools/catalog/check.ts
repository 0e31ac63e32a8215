import { dirname, join } from "node:path";
import { asRefusal } from "../../base/error.ts";
import { partialGap, wholeGap } from "../../notebook/checks/code.ts";
import { diagnose, diagnoseProgram } from "../../notebook/checks/rules.ts";
import { skipWarning } from "../../notebook/flow/problems.ts";
import { skippedIn } from "../../notebook/flow/program.ts";
import { isPython } from "../../notebook/model/language.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { canRepair } from "../../notebook/repair/repair.ts";
import type { FoundNotebook, NotebookFile, Workspace } from "../../workspace/workspace.ts";
import { cliOnly, flag, texts, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { CHECK_VIEW, type Checked, type FileFindings, isOk } from "../view/check_view.ts";
import { replyWith } from "../view/reply.ts";
import { START } from "./shared.ts";

interface CheckArguments {
  readonly strict?: boolean;
  readonly start?: number;
  readonly more_paths?: readonly string[];
}

export const checkNotebook: ReadTool<CheckArguments, Checked> = defineRead({
  name: "check_notebook",
  description: "Check a notebook or folder, running nothing: format, errors, names, links, stale outputs.",
  details: "An error is what Jupyter's reader or validator rejects; a warning hurts elsewhere. On the CLI, an error " +
    "means exit code 1, and several paths may be given, as pre-commit does. The code_problems of a Python notebook count as " +
    "errors only with strict.",
  returns: "{ok, problems: [{code, severity, message, index?, line?, fixable, path?}], " +
    "code_problems?: [{code, index, line?, name?, message, path?}], not_analysed?: [{reason, index?, path?}]}",
  positionals: ["more_paths"],
  example: "notebooks/",
  args: {
    strict: flag("Count code problems and merge conflicts as errors"),
    start: unlisted(START),
    more_paths: cliOnly({ ...texts("More notebooks or folders"), path: "read" }),
  },
  async run(workspace, { path, strict = false, start = 0, more_paths = [] }) {
    const isOneFile = more_paths.length === 0 && !workspace.isFolder(path);
    const files = isOneFile ? [await findingsIn(workspace, workspace.read(path), path, "")] : [];
    const several = isOneFile ? [] : [path, ...more_paths].flatMap((given) => [...workspace.notebooksIn(given)]);
    for await (const found of workspace.progress.over(several)) {
      files.push(await findingsAmongSeveral(workspace, found));
    }
    const data = { files, isOneFile, isStrict: strict, start };
    return replyWith(CHECK_VIEW, data, { isNegative: !isOk(data) });
  },
});

async function findingsAmongSeveral(workspace: Workspace, { path, read }: FoundNotebook): Promise<FileFindings> {
  try {
    const { problems, code, gap } = await findingsIn(workspace, read(), path, path);
    return {
      problems: problems.map((problem) => ({ path, ...problem })),
      code: code?.map((problem) => ({ path, ...problem })),
      gap: gap && { path, ...gap },
    };
  } catch (error) {
    const { code, words } = asRefusal(error);
    return { problems: [{ path, code, severity: "error", message: workspace.spell(words) }] };
  }
}

/** `given` is the file's path as the caller knows it. `label` names it in a warning, and is empty if it is alone. */
async function findingsIn(
  workspace: Workspace,
  file: NotebookFile,
  given: string,
  label: string,
): Promise<FileFindings> {
  let notebook: Notebook;
  try {
    notebook = file.open();
  } catch (error) {
    const { code, words, place } = asRefusal(error);
    const fix = canRepair(file.bytes) ? "mended the JSON" : undefined;
    return { problems: [{ code, severity: "error", message: workspace.spell(words), ...place, fix }] };
  }
  // The notebook may itself be a link, and viewers differ on which of its two folders they start from.
  const lacksFile = (path: string): boolean =>
    given !== "-" && [given, file.path].every((start) => workspace.lacks(join(dirname(start), path)));
  const problems = await diagnose({ notebook, lacksFile }, ["format", "slip", "content"]);
  return { problems, ...await codeFindingsIn(workspace, notebook, label) };
}

async function codeFindingsIn(
  { analysis }: Workspace,
  notebook: Notebook,
  label: string,
): Promise<Pick<FileFindings, "code" | "gap">> {
  if (isPython(notebook)) await analysis.analyzer.load();
  const found = analysis.ask(notebook, (program) => {
    for (const cell of skippedIn(program.cells)) analysis.warn((label && `${label}: `) + skipWarning(cell));
    return { code: diagnoseProgram(program), gap: partialGap(program) };
  }, label || undefined);
  return found ?? { gap: wholeGap(notebook) };
}
