/** Which names hold one object, or objects that overlap, so that a change through one name reaches the others. */
import type { Relation } from "../../python/effects.ts";

/** An object. Only those that take part in a link are made. */
class Thing {
  readonly names = new Set<string>();
  /** What it was taken from, and what was taken from it. */
  readonly sources = new Set<Thing>();
  readonly parts = new Set<Thing>();
  /** What it was put into, and what was put into it. */
  readonly containers = new Set<Thing>();
  readonly contents = new Set<Thing>();
  /** What it is a view of, and the views of it. */
  readonly bases = new Set<Thing>();
  readonly views = new Set<Thing>();

  constructor(
    /** Tells it from the other parts of its source. Without one, it may be any of them. */ readonly label?: string,
  ) {}
}

/** How a name is used by the statement at `position`. */
export interface Use {
  readonly name: string;
  readonly position: number;
  /** That statement has bound it, so what it held before does not count. */
  readonly isFresh: boolean;
}

export interface ReachedNames {
  /** The names that hold the very object. */
  readonly same: ReadonlySet<string>;
  /** Those whose objects overlap with it. */
  readonly overlapping: ReadonlySet<string>;
}

interface Tie {
  readonly kind: Exclude<Relation, "drawn">;
  readonly label: string | undefined;
}

export class Sharing {
  /** What each name may hold, each with the position of the statement that put it there. */
  readonly #held = new Map<string, Map<Thing, number>>();
  readonly #awaited = new Map<string, [Tie, Thing[]][]>();

  constructor(readonly spend: (work: number) => void) {}

  /** The object that `name` has, or will get by its next binding, stands in this relation to that of `other`. */
  link(name: string, tie: Tie, other: Use, awaitsBind: boolean): void {
    const others = this.#thingsOf(other);
    if (awaitsBind) this.#awaited.set(name, [...this.#awaited.get(name) ?? [], [tie, others]]);
    else this.#tie(this.#thingsOf({ ...other, name, isFresh: false }), tie, others);
  }

  bind(name: string, position: number, isSure: boolean): void {
    if (isSure) this.unbind(name);
    for (const [tie, others] of this.#awaited.get(name) ?? []) {
      const things = tie.kind === "same" ? others : [new Thing(tie.label)];
      for (const thing of things) this.#hold(name, thing, position);
      this.#tie(things, tie, others);
    }
    this.#awaited.delete(name);
  }

  unbind(name: string): void {
    for (const thing of this.#held.get(name)?.keys() ?? []) thing.names.delete(name);
    this.#held.delete(name);
  }

  /** `undefined` if the name shares nothing. A deep change may be one to anything inside the object. */
  reachedBy(use: Use, isDeep: boolean): ReachedNames | undefined {
    if (!this.#held.has(use.name)) return undefined;
    const things = this.#thingsOf(use);
    const viewed = this.#closure(things, ({ bases }) => [bases]);
    const twins = this.#possibleTwinsOf(viewed);
    const changed = [...viewed, ...twins];
    const inside = isDeep ? this.#closure(changed, ({ parts, contents }) => [parts, contents]) : changed;
    const around = this.#closure(inside, ({ sources, containers, bases }) => [sources, containers, bases]);
    const views = this.#closure([...things, ...twins], ({ views }) => [views]);
    return { same: namesOf(things), overlapping: namesOf([...around, ...views]) };
  }

  /** A part of a container may be any object that was put into it, or another part that was found in the same way. */
  #possibleTwinsOf(things: readonly Thing[]): Thing[] {
    const sources = this.#closure(things.flatMap(({ sources }) => [...sources]), (one) => [one.sources, one.bases]);
    const labels = new Set(things.filter(({ sources }) => sources.size > 0).map(({ label }) => label));
    const otherParts = sources.flatMap(({ parts }) => [...parts])
      .filter(({ label }) => label === undefined || labels.has(undefined) || labels.has(label));
    const contents = this.#closure(sources.flatMap(({ contents }) => [...contents]), (one) => [one.contents]);
    const containers = [...things, ...otherParts, ...contents].flatMap(({ containers }) => [...containers]);
    const takenOut = this.#closure(containers, (one) => [one.containers]).flatMap(({ parts }) => [...parts]);
    this.spend(otherParts.length + takenOut.length);
    return [...otherParts, ...contents, ...takenOut];
  }

  #thingsOf({ name, position, isFresh }: Use): Thing[] {
    const things: Thing[] = [];
    for (const [thing, since] of this.#held.get(name) ?? []) if (!isFresh || since === position) things.push(thing);
    this.spend(this.#held.get(name)?.size ?? 0);
    return things.length > 0 ? things : [this.#hold(name, new Thing(), position)];
  }

  #hold(name: string, thing: Thing, position: number): Thing {
    this.#held.set(name, (this.#held.get(name) ?? new Map<Thing, number>()).set(thing, position));
    thing.names.add(name);
    return thing;
  }

  #tie(things: readonly Thing[], tie: Tie, others: readonly Thing[]): void {
    if (tie.kind === "same") return;
    const [outward, inward] = ENDS[tie.kind];
    this.spend(things.length * others.length);
    for (const thing of things) {
      for (const other of others) {
        thing[outward].add(other);
        other[inward].add(thing);
      }
    }
  }

  #closure(start: readonly Thing[], next: (thing: Thing) => Set<Thing>[]): Thing[] {
    // The set grows as it is walked.
    const found = new Set(start);
    for (const thing of found) {
      for (const neighbours of next(thing)) {
        this.spend(neighbours.size);
        for (const neighbour of neighbours) found.add(neighbour);
      }
    }
    return [...found];
  }
}

const ENDS = { view: ["bases", "views"], part: ["sources", "parts"], holds: ["contents", "containers"] } as const;

function namesOf(things: readonly Thing[]): Set<string> {
  return new Set(things.flatMap(({ names }) => [...names]));
}
