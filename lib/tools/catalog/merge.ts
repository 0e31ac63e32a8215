/** Git's merge driver. */
import { errorText } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { CONFLICT_REASONS } from "../../notebook/compare/merge_notes.ts";
import { type MergedFile, mergeFiles } from "../../notebook/repair/merge_files.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { pathTo } from "../schema.ts";
import type { Target, Tool } from "../tool.ts";
import type { Page } from "../view/page.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const LARGEST_FILE = 2 ** 30;

interface MergeArguments extends Target {
  readonly ours: string;
  readonly theirs: string;
}

export const mergeNotebooks: Tool<MergeArguments, { clean: boolean }> = {
  name: "merge_notebooks",
  description: "Merge three versions by cell, as git's merge driver.",
  details: "PATH is the base, and may be empty. The result replaces OURS, with no .bak or undo step. Exit code 1 " +
    "means that conflicts remain, as tagged cells. If a version is no notebook, OURS holds both sides between markers.",
  returns: "text",
  positionals: ["ours", "theirs"],
  example: "base.ipynb ours.ipynb theirs.ipynb",
  effect: "changes",
  isCommandOnly: true,
  aliases: { base: "path" },
  args: {
    path: pathTo("read", "The version that both sides began with"),
    ours: pathTo("written", "Our version, which the result replaces"),
    theirs: pathTo("read", "Their version"),
  },
  async run(workspace, args) {
    const read = (path: string): Uint8Array => workspace.readBytes(path, LARGEST_FILE).bytes;
    const [base, theirs] = [args.path === "/dev/null" ? new Uint8Array() : read(args.path), read(args.theirs)];
    let merged!: MergedFile;
    await workspace.writeBare(args.ours, (ours) => (merged = mergeFiles({ base, ours, theirs })).content);
    const clean = merged.kind === "by_cell" && merged.conflicts.length === 0;
    return { isNegative: !clean, json: () => ({ clean }), text: (page) => describe(merged, page, workspace) };
  },
};

function describe(merged: MergedFile, page: Page, workspace: Workspace): void {
  if (merged.kind === "failed") {
    page.add(`Not merged. ${errorText(merged.cause)}`, "bad");
    return page.add("The file now holds both sides, whole, between conflict markers.");
  }
  const { conflicts, notes } = merged;
  if (conflicts.length === 0) page.add("Merged by cell, with no conflict.", "good");
  else page.add(`Merged by cell, with ${counted(conflicts.length, "conflict")}:`, "bad");
  for (const { tag, indices, reason } of conflicts) {
    page.add(`${tag} in cell ${listSome(indices)}: ${CONFLICT_REASONS[reason]}.`);
  }
  for (const note of notes) page.add(note);
  if (conflicts.length === 0) return;
  page.add(workspace.spell([
    say`The versions are tagged conflict-ours and conflict-theirs. `,
    say`See them with ${toolCall("read_cells", { select: "conflict" })}. `,
    say`Settle them with ${toolCall("repair_notebook", { conflicts: "ours" })}, ${
      argument("conflicts", "theirs")
    } or, `,
    say`once you have edited them, ${argument("conflicts", "both")}.`,
  ]));
}
