/** Comparing notebooks: by cell, or as plain text for git to compare. */
import { badArgument, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { decode } from "../../json/bytes.ts";
import { type Aspect, ASPECTS, type Change, changeText, diffNotebooks } from "../../notebook/compare/diff.ts";
import { plainText } from "../../notebook/compare/plain_text.ts";
import { counted } from "../../text/excerpts.ts";
import { choice, list, optional, optionalText, pathTo, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { cutToBytes } from "../view/page.ts";
import { type Paged, pageOf } from "../view/paging.ts";
import { diffTone } from "../view/preview.ts";
import type { NotebookFile } from "../../workspace/workspace.ts";
import { START } from "./shared.ts";

const PAGE_SIZE = 200;
const LONGEST_DIFF_BYTES = 8000;

interface DiffArguments {
  /** The older notebook. The default is the `.bak`. */
  readonly other?: string;
  /** An older version from the history, in place of `other`. */
  readonly rev?: string;
  /** What to leave out. */
  readonly ignore?: readonly Aspect[];
  readonly start?: number;
}

export const diffNotebook: ReadTool<DiffArguments, { changes: Paged<Change> }> = defineRead({
  name: "diff_notebook",
  description: "Changes by cell since other or rev (default: last write).",
  details: "Cells are matched by content, with ids as a hint. kind is added, removed, moved, source, type, metadata, " +
    "outputs, attachments, other, notebook_metadata or format. On the CLI, - reads one side from stdin.",
  returns: "{changes: [{kind, index?, id?, old_index?, type?, summary?, diff?}]}",
  positionals: ["other"],
  example: "analysis.ipynb older.ipynb",
  args: {
    other: optional(pathTo("read", "The older notebook; default: the .bak")),
    rev: optionalText("An older version of this notebook, from the history"),
    ignore: optional(list(choice(ASPECTS, "A kind of change"), "What to leave out: outputs, counts or metadata")),
    start: unlisted(START),
  },
  run(workspace, { path, other, rev, ignore, start = 0 }) {
    if (other !== undefined && rev !== undefined) {
      throw badArgument(say`${argument("other")} and ${argument("rev")} do not go together.`, "Pass one of them.");
    }
    const newer = workspace.read(path).open();
    const olderFile = (): NotebookFile => {
      if (rev !== undefined) return workspace.readVersion(path, rev);
      return other === undefined ? workspace.readBackup(path) : workspace.read(other);
    };
    const older = olderFile().open();
    const changes = diffNotebooks(older, newer, ignore);
    const longest = workspace.most(LONGEST_DIFF_BYTES);
    return {
      json: () => ({
        changes: pageOf(
          changes,
          start,
          workspace.most(PAGE_SIZE),
          (change) => ({ ...change, diff: change.diff && cutToBytes(change.diff, longest) }),
        ),
      }),
      text(page) {
        page.add(`${counted(changes.length, "change")} from rev ${older.rev} to rev ${newer.rev}`, "dim");
        page.addList(changes, start, changeText, diffTone);
      },
    };
  },
});

export const textconv: ReadTool<object, { text: string }> = defineRead({
  name: "textconv",
  description: "Print a whole notebook as plain text, for git's textconv.",
  details: "A file that is no notebook is printed as it is, so that git diff still works on it.",
  returns: "text",
  example: "analysis.ipynb",
  isCommandOnly: true,
  args: {},
  run(workspace, { path }) {
    const file = workspace.read(path, { isQuiet: true });
    let text: string;
    try {
      text = plainText(file.open());
    } catch (error) {
      if (!(error instanceof NbEditError)) throw error;
      text = decode(file.bytes);
    }
    return { json: () => ({ text }), text: (page) => page.add(text) };
  },
});
