/** Comparing notebooks: by cell, or as plain text for git to compare. */
import { asRefusal, badArgument, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { decode } from "../../json/bytes.ts";
import { type Aspect, ASPECTS, compareNotebooks } from "../../notebook/compare/diff.ts";
import { plainText } from "../../notebook/compare/plain_text.ts";
import { choice, list, optional, optionalText, pathTo, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { diffReply, type DiffResult } from "../view/diff_reply.ts";
import { plainView, replyWith } from "../view/reply.ts";
import { START } from "./shared.ts";

interface DiffArguments {
  /** The older notebook. The default is this one before the last write. */
  readonly other?: string;
  /** An older version from the history, in place of `other`. */
  readonly rev?: string;
  /** What to leave out. */
  readonly ignore?: readonly Aspect[];
  readonly start?: number;
}

export const diffNotebook: ReadTool<DiffArguments, DiffResult> = defineRead({
  name: "diff_notebook",
  description: "Changes by cell since other or rev (default: last write).",
  details: "Cells are matched by content, with ids as a hint. kind is added, removed, moved, source, type, metadata, " +
    "outputs, attachments, other, notebook_metadata or format. On the CLI, - reads one side from stdin.",
  returns: "{from, to, changes: [{kind, index?, id?, old_index?, type?, summary?, diff?, incidental?, output?, " +
    "images?, show_old?, show_new?}]}",
  positionals: ["other"],
  example: "analysis.ipynb older.ipynb",
  args: {
    other: optional(pathTo("read", "The older notebook; default: this one before the last write")),
    rev: optionalText("An older version of this notebook, from the history"),
    ignore: optional(list(choice(ASPECTS, "A kind of change"), "What to leave out: outputs, counts or metadata")),
    start: unlisted(START),
  },
  run(workspace, { path, other, rev, ignore, start = 0 }) {
    if (other !== undefined && rev !== undefined) {
      throw badArgument(say`${argument("other")} and ${argument("rev")} do not go together.`, "Pass one of them.");
    }
    const newer = workspace.read(path).open();
    if (other === undefined && rev === undefined) {
      try {
        rev = workspace.history(path).done[0]?.before;
      } catch (error) {
        if (asRefusal(error).code !== "no_history") throw error;
      }
    }
    const file = rev !== undefined
      ? workspace.readVersion(path, rev)
      : other === undefined
      ? workspace.readBackup(path)
      : workspace.read(other);
    const older = rev === undefined ? { path: file.path } : { path, rev };
    const comparison = compareNotebooks(file.open(), newer, ignore);
    const notebooks = [{ path, status: "changed" as const, older, newer: { path }, comparison }];
    return diffReply({ path, isFolder: false, from: `rev ${file.rev}`, to: `rev ${newer.rev}`, notebooks }, start);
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
    return replyWith(plainView<{ text: string }>((data, page) => page.add(data.text)), { text });
  },
});
