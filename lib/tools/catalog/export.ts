import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { encode } from "../../json/bytes.ts";
import { unpaired } from "../../notebook/edit/copied_metadata.ts";
import { borrowedBy } from "../../notebook/flow/names.ts";
import { isPython, knownLanguage, languageOf } from "../../notebook/model/language.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { imagesOf } from "../../notebook/outputs/images.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { extensionOf, languageOfExtension } from "../../formats/languages.ts";
import { plainCell } from "../../formats/plain_cell.ts";
import { writerFor } from "../../formats/table.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { pathTo, unlisted } from "../schema.ts";
import { defineWrite, READ_ARGUMENTS, WRITE_ARGUMENTS, type WriteArguments, type WriteTool } from "../tool.ts";
import { type Paged, someOf } from "../view/paging.ts";
import { replyWith, type View } from "../view/reply.ts";
import type { NamedBytes, Workspace } from "../../workspace/workspace.ts";
import { imageFile } from "./image_files.ts";
import { picking } from "./shared.ts";

interface ExportArguments extends Picking {
  /** A script's path, or a folder for the images. */
  readonly to: string;
  /** An older version to export. */
  readonly rev?: string;
}

interface Exported {
  /** The files that were written or, in a dry run, would be. */
  saved: Paged<string>;
  changed: boolean;
}

/** The picked cells of one notebook, on their way out. */
interface Job {
  readonly workspace: Workspace;
  readonly args: ExportArguments & WriteArguments;
  readonly notebook: Notebook;
  readonly indices: readonly number[];
}

interface ExportData {
  readonly saved: readonly string[];
  /** How many cells went into a script. */
  readonly cellCount: number | undefined;
  readonly isDryRun: boolean;
}

const EXPORT_VIEW: View<ExportData, Exported> = {
  json: ({ saved }, audience) => ({ saved: someOf(saved, audience.most(200)), changed: saved.length > 0 }),
  text({ saved, cellCount, isDryRun }, page) {
    const what = cellCount === undefined ? counted(saved.length, "file") : counted(cellCount, "cell");
    page.add(isDryRun ? `Dry run: would save ${what}` : `Saved ${what}`, "heading");
    page.addSome(saved);
  },
};

export const exportNotebook: WriteTool<ExportArguments, Exported> = defineWrite({
  name: "export_notebook",
  description: "Write cells to a new # %% script, or their images if to is a folder.",
  details: "A script is known by its extension, such as .py, .R or .jl. A folder is one that exists, or a name " +
    "without an extension or with a slash at its end. Missing folders are made, and no file is overwritten.",
  returns: "{saved}",
  positionals: ["to"],
  example: "analysis.ipynb helpers.py --select tag:export",
  effect: "adds",
  meansAllCells: () => true,
  args: {
    path: pathTo("read", "The notebook's path"),
    to: pathTo("written", "The script to write, or the folder for the images"),
    ...picking("select"),
    rev: unlisted(READ_ARGUMENTS.rev),
    expected_rev: unlisted(WRITE_ARGUMENTS.expected_rev),
  },
  async run(workspace, args) {
    const isFolder = workspace.isFolder(args.to) || /[/\\]$/.test(args.to) || extensionOf(args.to) === "";
    if (!isFolder && !languageOfExtension(extensionOf(args.to))) {
      throw badArgument(
        `${args.to} is neither a script nor a folder.`,
        say`End ${argument("to")} in .py, .R, .jl or the like for a script, or in a slash for a folder of images.`,
      );
    }
    if (args.rev !== undefined) await workspace.versions.pin(args.path, args.rev);
    const notebook = workspace.readGuarded(args).open();
    const job = { workspace, args, notebook, indices: [...new Set(workspace.picker(notebook).findOrAll(args))] };
    const isIdle = job.indices.length === 0 && picksCells(args);
    const saved = isIdle ? [] : isFolder ? await saveImages(job) : [await saveScript(job)];
    const cellCount = isFolder || isIdle ? undefined : job.indices.length;
    return replyWith(EXPORT_VIEW, { saved, cellCount, isDryRun: args.dry_run ?? false });
  },
});

async function saveScript({ workspace, args, notebook, indices }: Job): Promise<string> {
  const extension = extensionOf(args.to);
  const pairing = await workspace.pairing({ notebook: args.path, script: args.to }, notebook.metadata);
  const around = pairing ?? { extension, metadata: notebook.metadata && unpaired(notebook.metadata) };
  const write = writerFor(around);
  if (!write || (pairing && indices.length < notebook.cells.length)) {
    throw badArgument(
      `jupytext pairs the notebook with ${args.to}, so Jupyter would take this export for the whole notebook.`,
      "Use another name.",
    );
  }
  const language = knownLanguage(languageOf(notebook.metadata));
  if (language && language !== knownLanguage(languageOfExtension(extension)?.name)) {
    workspace.warn(`The notebook's language is ${language}, not that of a ${extension} script.`);
  }
  const cells = indices.map((index) => plainCell(notebook.cells.at(index)));
  const { text, losses } = await write(cells, around);
  for (const { index, reason } of losses.filter((loss) => loss.movesBorders)) {
    workspace.warn(`Cell ${indices[index]} would not come back from the script as it is: ${reason}.`);
  }
  await warnOfBorrowedNames(workspace, notebook, indices);
  return await workspace.saveAs({ ...args, path: args.to }, encode(text), { isPair: pairing !== undefined });
}

async function warnOfBorrowedNames(
  { analysis }: Workspace,
  notebook: Notebook,
  indices: readonly number[],
): Promise<void> {
  if (indices.length === notebook.cells.length || !analysis.options.isAutomatic || !isPython(notebook)) return;
  await analysis.analyzer.load();
  const borrowed = analysis.ask(notebook, (program) => borrowedBy(new Set(indices), program)) ?? [];
  if (borrowed.length === 0) return;
  const names = borrowed.map(({ name, definedIn }) => `\`${clip(name, 100)}\` (cell ${definedIn})`);
  analysis.warn(`The script needs names from cells that were left out: ${listSome(names)}. Export those cells too.`);
}

function saveImages({ workspace, args, notebook, indices }: Job): Promise<string[]> {
  const files: NamedBytes[] = [];
  const broken: string[] = [];
  for (const index of indices) {
    for (const [at, stored] of imagesOf(notebook.cells.at(index)).entries()) {
      const file = imageFile(args.path, index, at, stored);
      if (file) files.push(file);
      else broken.push(`cell ${index} ${stored.label}`);
    }
  }
  if (broken.length > 0) workspace.warn(`Left out, as their data is no image: ${listSome(broken, 5)}.`);
  else if (files.length === 0) {
    workspace.warn(say`These cells hold no image. For a script, end ${argument("to")} in its extension, such as .py.`);
  }
  return workspace.saveInto({ path: args.to, dry_run: args.dry_run }, files);
}
