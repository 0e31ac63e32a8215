/** From a handle that a write of ours has ended to its cell, by the trails in the history. */
import { followHandle, type Trail, type TrailedWrite } from "../../notebook/model/trail.ts";
import type { History } from "../../store/history/history.ts";
import type { StepFile } from "../../store/history/step_folder.ts";
import type { Timeline } from "./timeline.ts";

export function cellOfOldHandle(handle: string, { history, digest }: Timeline): number | undefined {
  return followHandle(handle, digest, {
    done: writesOf(history, history.done),
    undone: writesOf(history, history.undone),
  });
}

/** As far as the steps are sound. */
function* writesOf(history: History, steps: readonly StepFile[]): Generator<TrailedWrite> {
  for (const step of steps) {
    const header = history.headerOf(step);
    if (!header) return;
    yield { before: header.before, after: header.after, trail: header.trail as Trail | undefined };
  }
}
