/** A notebook's older versions. Steps hold only changes, so each version is reached along them from a whole copy. */
import { Content } from "../../base/content.ts";
import { readCopy } from "../copies.ts";
import { digestOf } from "../digest.ts";
import { attempt } from "../files.ts";
import type { Snapshot } from "../snapshot.ts";
import { applyDelta, type Delta, type Recipe } from "./delta.ts";
import type { History } from "./history.ts";
import { readStep, type StepHeader, type StoredStep } from "./step_file.ts";

/** A delta in a step's file, by the digests of the versions that it joins. */
interface DeltaLink {
  /** `undefined` if it copies nothing, and so leads there from any version. */
  readonly from: string | undefined;
  readonly to: string;
  readonly stepPath: string;
  readonly delta: (step: StoredStep) => Delta | undefined;
}

export class Versions {
  /** By digest. Only what has been checked against it. */
  readonly #found = new Map<string, Content>();
  #links: DeltaLink[] | undefined;

  /** `others` are files that may hold a version, for the histories of earlier releases, which have no copy. */
  constructor(readonly history: History, now?: Snapshot, readonly others: () => readonly string[] = () => []) {
    if (now) this.#found.set(now.digest.hex, Content.of(now.bytes));
  }

  /** The version with this digest, unless the way to it is gone or damaged. */
  find(digest: string): Content | undefined {
    if (this.#reach(digest, [...this.#found.keys()])) return this.#found.get(digest);
    for (const copy of this.history.listing.copies.toReversed()) {
      if (!this.#routeTo(digest, [copy.digest])) continue;
      const read = this.#found.has(copy.digest) ? copy.digest : this.#read(copy.path);
      // A power failure can leave a copy damaged. Without it, the next write makes a new one.
      if (read !== undefined && read !== copy.digest) attempt(() => Deno.removeSync(copy.path));
      if (read === copy.digest && this.#reach(digest, [read])) return this.#found.get(digest);
    }
    for (const path of this.others()) {
      const read = this.#read(path);
      if (read !== undefined && this.#reach(digest, [read])) return this.#found.get(digest);
    }
    return undefined;
  }

  /** Returns the file's digest. */
  #read(path: string): string | undefined {
    const copy = readCopy(path);
    if (copy && !this.#found.has(copy.digest.hex)) this.#found.set(copy.digest.hex, Content.of(copy.bytes));
    return copy?.digest.hex;
  }

  #reach(digest: string, starts: readonly string[]): boolean {
    if (this.#found.has(digest)) return true;
    const route = this.#routeTo(digest, starts);
    if (!route) return false;
    let content = this.#found.get(route[0]?.from ?? "") ?? Content.of(new Uint8Array());
    for (const link of route) {
      const step = readStep(link.stepPath);
      const delta = step && link.delta(step);
      if (!delta) return false;
      content = applyDelta(content, delta);
    }
    if (digestOf(content).hex !== digest) return false;
    this.#found.set(digest, content);
    return true;
  }

  /** The fewest links that lead there from one of `starts`. */
  #routeTo(digest: string, starts: readonly string[]): readonly DeltaLink[] | undefined {
    const links = this.#links ??= this.history.steps.flatMap((step) => linksOf(step.path, this.history.headerOf(step)));
    const routes = new Map<string | undefined, readonly DeltaLink[]>([...starts, undefined].map((at) => [at, []]));
    for (const [reached, route] of routes) {
      for (const link of links) {
        if (link.from === reached && !routes.has(link.to)) routes.set(link.to, [...route, link]);
      }
    }
    return routes.get(digest);
  }
}

function linksOf(stepPath: string, header: StepHeader | undefined): DeltaLink[] {
  if (!header) return [];
  const { before, after, backward, forward, previous } = header;
  const links: DeltaLink[] = [];
  const add = (from: string, to: string, recipe: Recipe, delta: DeltaLink["delta"]): void => {
    links.push({ from: recipe.some(Array.isArray) ? from : undefined, to, stepPath, delta });
  };
  if (backward.length > 0 || forward.length > 0) {
    add(after, before, backward, (step) => step.backward);
    add(before, after, forward, (step) => step.forward);
  }
  if (previous) add(before, previous.digest, previous.backward, (step) => step.previous?.backward);
  return links;
}
