import { changeText } from "../../notebook/compare/diff.ts";
import { cutToBytes, type Tone } from "./page.ts";
import type { Fields, Reply, Workspace, Written } from "../tool.ts";

const LONGEST_DIFF_BYTES = 20_000;

export function diffTone(line: string): Tone | undefined {
  if (line.startsWith("+")) return "good";
  if (line.startsWith("-")) return "bad";
  return line.startsWith("@@") ? "dim" : line.startsWith(" ") ? undefined : "heading";
}

/**
 * The reply of any write: the tool's own `fields`, with the rev and a dry run's diff. The text has `done` only if
 * the file was written, and `notes` always.
 */
export function writeReply(
  workspace: Workspace,
  { rev, changed, preview }: Written,
  fields: Fields,
  done: readonly string[],
  notes: readonly string[] = [],
): Reply {
  const changes = preview?.map(changeText);
  return {
    json: () => ({
      ...fields,
      rev: rev ?? null,
      changed,
      ...(changes && { dry_run: true, diff: cutToBytes(changes.join("\n"), workspace.most(LONGEST_DIFF_BYTES)) }),
    }),
    text(page) {
      const state = !changed ? "Nothing to change" : changes ? "Dry run: nothing was written" : "Saved";
      page.add(rev ? `${state}, rev ${rev}` : state, "heading");
      if (changes) page.addSome([...notes, ...changes], diffTone);
      else page.addSome(changed ? [...notes, ...done] : notes);
    },
  };
}
