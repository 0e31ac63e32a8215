/** jupytext goes by which file of a pair is the newer one, so a write has to leave their times in the right order. */
import { timeOf } from "../../store/files.ts";

/** Jupyter saves a notebook's twins right after it, and jupytext allows as much for that. */
export const SAME_SAVE_MS = 1000;

export interface TwinOrder {
  readonly path: string;
  readonly isNewer: boolean;
  /** It was saved apart from the notebook, and must still look so, as it may hold newer work. */
  readonly isAhead?: boolean;
}

export interface PairOrder {
  /** The real path. */
  readonly notebook: string;
  /** Before the write. */
  readonly notebookTime: number;
  /** The oldest first. */
  readonly twins: readonly TwinOrder[];
}

export function restoreOrder({ notebook, notebookTime, twins }: PairOrder): void {
  let latest = timeOf(notebook) ?? 0;
  for (const { path, isNewer, isAhead } of twins) {
    const time = timeOf(path);
    if (time === undefined) continue;
    const earliest = latest + (isAhead ? SAME_SAVE_MS : 0) + 1;
    if (!isNewer) {
      if (time >= latest) setTime(notebook, latest = notebookTime);
    } else if (time >= earliest) latest = time;
    else setTime(path, latest = earliest);
  }
}

function setTime(path: string, milliseconds: number): void {
  Deno.utimeSync(path, new Date(), new Date(milliseconds));
}
