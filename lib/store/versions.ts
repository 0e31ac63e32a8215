/**
 * A notebook's older versions. The history holds only changes, so each is reached along the steps from a whole copy:
 * the file as it is, its `.bak`, or the last good copy of one that was emptied.
 * @module
 */
import { Content } from "../base/content.ts";
import { backupPath } from "./commit.ts";
import { lastGoodPath, readCopy } from "./copies.ts";
import { applyDelta, type Delta, type Recipe } from "./delta.ts";
import { digestOf } from "./digest.ts";
import { attempt } from "./files.ts";
import type { Snapshot } from "./snapshot.ts";
import { headerIfReadable, readStep, type Step, type StepHeader } from "./step_file.ts";
import type { Entry } from "./step_folder.ts";

/** A delta in a step's file, by the digests of the versions that it joins. */
interface Link {
  readonly from: string;
  readonly to: string;
  readonly stepPath: string;
  readonly delta: (step: Step) => Delta | undefined;
}

export class Versions {
  /** By digest. Only what has been checked against it. */
  readonly #found = new Map<string, Content>();
  #links: Link[] | undefined;
  /** The whole copies that have not been read, since most searches need none or one. */
  readonly #copies: string[];

  constructor(readonly now: Snapshot, readonly entries: readonly Entry[]) {
    this.#found.set(now.digest.hex, Content.of(now.bytes));
    this.#copies = [backupPath(now.path)];
  }

  /** The version with this digest, unless the way to it is gone or damaged. */
  find(digest: string): Content | undefined {
    for (;;) {
      if (!this.#found.has(digest)) this.#follow(this.#wayTo(digest));
      const content = this.#found.get(digest);
      if (content) return content;
      const path = this.#copies.shift();
      if (path === undefined) return undefined;
      const copy = readCopy(path);
      if (copy) this.#found.set(copy.digest.hex, Content.of(copy.bytes));
    }
  }

  /** The fewest links that lead there from a version in hand. Empty if none do. */
  #wayTo(digest: string): readonly Link[] {
    const links = this.#links ??= this.#readLinks();
    const ways = new Map<string, readonly Link[]>(this.#found.keys().map((start) => [start, []]));
    for (const [reached, way] of ways) {
      for (const link of links) if (link.from === reached && !ways.has(link.to)) ways.set(link.to, [...way, link]);
    }
    return ways.get(digest) ?? [];
  }

  #follow(way: readonly Link[]): void {
    const [first, last] = [way[0], way.at(-1)];
    const start = first && this.#found.get(first.from);
    if (!start || !last) return;
    attempt(() => {
      let content = start;
      for (const { stepPath, delta } of way) content = applyDelta(content, delta(readStep(stepPath))!);
      if (digestOf(content).hex === last.to) this.#found.set(last.to, content);
    });
  }

  #readLinks(): Link[] {
    return this.entries.flatMap(({ path }) => {
      const header = headerIfReadable(path);
      if (header?.lastGood) this.#copies.push(lastGoodPath(this.now.path, header.lastGood));
      return header ? linksOf(header, path, this.now.digest.hex) : [];
    });
  }
}

function linksOf(header: StepHeader, stepPath: string, inHand: string): Link[] {
  const { before, after, backward, forward, previous, isTooLarge } = header;
  if (isTooLarge) return [];
  // A recipe that copies nothing, as after a write to an empty file, leads there from any version.
  const link = (from: string, to: string, recipe: Recipe, delta: Link["delta"]): Link => ({
    from: recipe.some(Array.isArray) ? from : inHand,
    to,
    stepPath,
    delta,
  });
  return [
    link(after, before, backward, (step) => step.backward),
    link(before, after, forward, (step) => step.forward),
    ...previous ? [link(before, previous.digest, previous.backward, (step) => step.previous?.backward)] : [],
  ];
}
