/** One finding that is remembered beside a notebook's steps, in place of the one before. It needs no lock. */
import { attempt, linesIn } from "../files.ts";
import { notePath } from "./step_folder.ts";

export function leaveNote(folder: string, note: string): void {
  attempt(() => Deno.writeTextFileSync(notePath(folder), note + "\n", { mode: 0o600 }));
}

export function hasNote(folder: string, note: string): boolean {
  return linesIn(notePath(folder))[0] === note;
}
