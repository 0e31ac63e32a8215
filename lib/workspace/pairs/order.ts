/** jupytext goes by which file of a pair is the newer one, so a write has to leave their times in the right order. */
import { ifReachable } from "../../store/files.ts";

export interface PairOrder {
  /** The real path. */
  readonly notebook: string;
  /** Before the write. */
  readonly notebookTime: number;
  /** The oldest first. */
  readonly twins: readonly { readonly path: string; readonly isNewer: boolean }[];
}

export function restoreOrder({ notebook, notebookTime, twins }: PairOrder): void {
  let latest = timeOf(notebook) ?? 0;
  for (const { path, isNewer } of twins) {
    const time = timeOf(path);
    if (time === undefined) continue;
    if (!isNewer) {
      if (time >= latest) setTime(notebook, latest = notebookTime);
    } else if (time > latest) latest = time;
    else setTime(path, ++latest);
  }
}

export function timeOf(path: string): number | undefined {
  return ifReachable(() => Deno.statSync(path))?.mtime?.getTime();
}

function setTime(path: string, milliseconds: number): void {
  Deno.utimeSync(path, new Date(), new Date(milliseconds));
}
