import { IS_WINDOWS } from "../store/files.ts";
import { isInside } from "../store/paths.ts";

/** A file or folder that a call uses. */
export interface Claim {
  /** The real path. */
  readonly path: string;
  readonly writes: boolean;
  /** `other` is a script, a backup or an image. */
  readonly kind: "notebook" | "folder" | "other";
}

interface Turn {
  readonly claims: readonly Claim[];
  readonly done: Promise<unknown>;
}

/** Runs calls in the order in which they were made wherever one could see what the other does, and else side by side. */
export class Turns {
  /** Oldest first. */
  readonly #open = new Set<Turn>();

  get isIdle(): boolean {
    return this.#open.size === 0;
  }

  take<T>(claims: readonly Claim[], work: () => Promise<T>): Promise<T> {
    const earlier: Promise<unknown>[] = [];
    for (const turn of this.#open) {
      if (!turn.claims.some((theirs) => claims.some((ours) => mustWait(ours, theirs)))) continue;
      earlier.push(turn.done);
      // Whoever would wait for that turn now waits for this one, so a long queue stays a chain.
      if (turn.claims.every((theirs) => claims.some((ours) => covers(ours, theirs)))) this.#open.delete(turn);
    }
    const result = Promise.all(earlier).then(work);
    const leave = (): boolean => this.#open.delete(turn);
    const turn: Turn = { claims, done: result.then(leave, leave) };
    this.#open.add(turn);
    return result;
  }
}

function mustWait(later: Claim, earlier: Claim): boolean {
  if (later.path === earlier.path) return true;
  if (!later.writes && !earlier.writes) return false;
  // A write of any notebook may write its script or its backup, and a folder's links may lead to any notebook.
  if (later.kind !== "notebook" || earlier.kind === "other") return true;
  return earlier.kind === "folder" && isInside(earlier.path, later.path, IS_WINDOWS);
}

function covers(ours: Claim, theirs: Claim): boolean {
  return ours.path === theirs.path && ours.kind === theirs.kind && (ours.writes || !theirs.writes);
}
