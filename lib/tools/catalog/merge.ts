/** Git's merge driver. */
import { resolve } from "node:path";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { mergeFiles } from "../../notebook/repair/merge_files.ts";
import { optionalText, pathTo } from "../schema.ts";
import type { Target, Tool } from "../tool.ts";
import { isClean, MERGE_VIEW } from "../view/merge_view.ts";
import { replyWith } from "../view/reply.ts";
import { keepLosers } from "./git_merges.ts";

const LARGEST_FILE = 2 ** 30;

interface MergeArguments extends Target {
  readonly ours: string;
  readonly theirs: string;
  readonly name?: string;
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
    name: optionalText("The notebook in the work tree that these are versions of, which is git's %P"),
  },
  async run(workspace, args) {
    const read = (path: string): Uint8Array => workspace.readBytes(path, LARGEST_FILE).bytes;
    const [base, theirs] = [args.path === "/dev/null" ? new Uint8Array() : read(args.path), read(args.theirs)];
    const { sources, ...merged } = await workspace.writeBare(args.ours, (ours) => {
      const sources = { base, ours, theirs };
      return { sources, ...mergeFiles(sources) };
    });
    const path = args.name && resolve(args.name);
    const losers = merged.kind === "by_cell" ? merged.losers : [];
    // A failure to keep a side ends in exit code 1, so that git does not drop the stash that has it.
    const kept = path ? await keepLosers(workspace, path, { sources, losers }).catch(asUnkept) : [];
    return replyWith(MERGE_VIEW, { merged, path, kept }, { isNegative: !isClean(merged) });
  },
};

function asUnkept(error: unknown): never {
  const lead = "Merged by cell, but the side whose outputs or metadata are left out could not be kept. ";
  throw new NbEditError("cannot_keep", [lead, asRefusal(error).finding], {
    remedy: "If you can do without them, check the file for conflicts, and git add it.",
  });
}
