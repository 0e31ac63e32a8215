/** Comparing notebooks: by cell, or as plain text for git to compare. */
import { NbEditError } from "../../base/error.ts";
import { decode } from "../../json/bytes.ts";
import { type Change, changeText, diffNotebooks } from "../../notebook/compare/diff.ts";
import { plainText } from "../../notebook/compare/plain_text.ts";
import { counted } from "../../text/excerpts.ts";
import { optional, pathTo, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { cutToBytes } from "../view/page.ts";
import { type Paged, pageOf } from "../view/paging.ts";
import { diffTone } from "../view/preview.ts";
import { START } from "./shared.ts";

const PAGE_SIZE = 200;
const LONGEST_DIFF_BYTES = 8000;

export const diffNotebook: ReadTool<{ readonly other?: string; readonly start?: number }, { changes: Paged<Change> }> =
  defineRead({
    name: "diff_notebook",
    description: "Changes by cell since other (default: the backup).",
    details: "Cells are matched by id, else by content. kind is added, removed, moved, source, type, metadata, " +
      "outputs, attachments, other, notebook_metadata or format. On the CLI, - reads one side from stdin.",
    returns: "{changes: [{kind, index?, id?, old_index?, type?, summary?, diff?}]}",
    positionals: ["other"],
    example: "analysis.ipynb older.ipynb",
    args: { other: optional(pathTo("read", "The older notebook; default: the .bak")), start: unlisted(START) },
    run(workspace, { path, other, start = 0 }) {
      const newer = workspace.read(path).open();
      const older = (other === undefined ? workspace.readBackup(path) : workspace.read(other)).open();
      const changes = diffNotebooks(older, newer);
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
    const file = workspace.read(path);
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
