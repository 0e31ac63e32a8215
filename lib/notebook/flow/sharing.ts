/** Which names hold one object, or objects that overlap, so that a change through one name reaches the others. */
import { type Relation, SLICE } from "../../python/effects.ts";

/** A Python object. One is made only when it takes part in a link. */
class SharedObject {
  readonly names = new Set<string>();
  /** What it was taken from, and what was taken from it. */
  readonly sources = new Set<SharedObject>();
  readonly parts = new Set<SharedObject>();
  /** What it was put into, and what was put into it. */
  readonly containers = new Set<SharedObject>();
  readonly contents = new Set<SharedObject>();
  /** What it is a view of, and the views of it. */
  readonly bases = new Set<SharedObject>();
  readonly views = new Set<SharedObject>();

  /** `label` tells it from the other parts of its source. Without one, it may be any of them. */
  constructor(readonly label?: string) {}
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
  readonly #held = new Map<string, Map<SharedObject, number>>();
  readonly #awaited = new Map<string, [Tie, SharedObject[]][]>();

  constructor(readonly spend: (work: number) => void) {}

  /** The object that `name` has, or will get by its next binding, stands in this relation to that of `other`. */
  link(name: string, tie: Tie, other: Use, awaitsBind: boolean): void {
    const others = this.#objectsOf(other);
    if (awaitsBind) this.#awaited.set(name, [...this.#awaited.get(name) ?? [], [tie, others]]);
    else this.#tie(this.#objectsOf({ ...other, name, isFresh: false }), tie, others);
  }

  bind(name: string, position: number, isSure: boolean): void {
    if (isSure) this.unbind(name);
    for (const [tie, others] of this.#awaited.get(name) ?? []) {
      const objects = tie.kind === "same" ? others : [new SharedObject(tie.label)];
      for (const object of objects) this.#hold(name, object, position);
      this.#tie(objects, tie, others);
    }
    this.#awaited.delete(name);
  }

  unbind(name: string): void {
    for (const object of this.#held.get(name)?.keys() ?? []) object.names.delete(name);
    this.#held.delete(name);
  }

  /** `undefined` if the name shares nothing. A deep change may be one to anything inside the object. */
  reachedBy(use: Use, isDeep: boolean): ReachedNames | undefined {
    if (!this.#held.has(use.name)) return undefined;
    const objects = this.#objectsOf(use);
    const changed = this.#grown(objects, (found) => this.#meantBy(found, isDeep));
    // Two slices of one array, such as a training and a test set, seldom overlap.
    const mayOverlap = (view: SharedObject): boolean =>
      view.label !== SLICE || objects.every(({ label }) => label !== SLICE);
    const standIns = this.#grown(changed, (found) => this.#standInsOf(found).filter(mayOverlap));
    const holders = this.#closure(
      standIns.flatMap(({ sources, containers }) => [...sources, ...containers]),
      ({ sources, containers, bases, views }) => [sources, containers, bases, views],
    );
    return { same: namesOf(objects), overlapping: namesOf([...standIns, ...holders]) };
  }

  /** What these may really be. A part may be any object that was put into its source, or another part of that. */
  #meantBy(objects: readonly SharedObject[], isDeep: boolean): SharedObject[] {
    const sources = this.#closure(
      objects.flatMap(({ sources }) => [...sources]),
      ({ sources, bases, views }) => [sources, bases, views],
    );
    const labels = new Set(objects.filter(({ sources }) => sources.size > 0).map(({ label }) => label));
    const otherParts = sources.flatMap(({ parts }) => [...parts])
      .filter(({ label }) => label === undefined || labels.has(undefined) || labels.has(label));
    const contents = this.#closure(sources.flatMap(({ contents }) => [...contents]), (one) => [one.contents]);
    const inside = isDeep ? objects.flatMap(({ parts, contents }) => [...parts, ...contents]) : [];
    return [...objects.flatMap(({ bases }) => [...bases]), ...otherParts, ...contents, ...inside];
  }

  /** The other way round: their views, and all that was taken out of a container that holds them. */
  #standInsOf(objects: readonly SharedObject[]): SharedObject[] {
    const containers = this.#closure(
      objects.flatMap(({ containers }) => [...containers]),
      ({ containers, bases, views }) => [containers, bases, views],
    );
    return [...objects.flatMap(({ views }) => [...views]), ...containers.flatMap(({ parts }) => [...parts])];
  }

  /** The objects with all that `more` leads to, again and again. */
  #grown(objects: readonly SharedObject[], more: (found: SharedObject[]) => SharedObject[]): SharedObject[] {
    const found = new Set(objects);
    for (let fresh = [...found]; fresh.length > 0;) {
      const next = more(fresh);
      this.spend(next.length);
      fresh = [...new Set(next).difference(found)];
      for (const object of fresh) found.add(object);
    }
    return [...found];
  }

  #objectsOf({ name, position, isFresh }: Use): SharedObject[] {
    const objects: SharedObject[] = [];
    for (const [object, since] of this.#held.get(name) ?? []) if (!isFresh || since === position) objects.push(object);
    this.spend(this.#held.get(name)?.size ?? 0);
    return objects.length > 0 ? objects : [this.#hold(name, new SharedObject(), position)];
  }

  #hold(name: string, object: SharedObject, position: number): SharedObject {
    this.#held.set(name, (this.#held.get(name) ?? new Map<SharedObject, number>()).set(object, position));
    object.names.add(name);
    return object;
  }

  #tie(objects: readonly SharedObject[], tie: Tie, others: readonly SharedObject[]): void {
    if (tie.kind === "same") return;
    const [outward, inward] = ENDS[tie.kind];
    this.spend(objects.length * others.length);
    for (const object of objects) {
      for (const other of others) {
        object[outward].add(other);
        other[inward].add(object);
      }
    }
  }

  #closure(start: readonly SharedObject[], next: (object: SharedObject) => Set<SharedObject>[]): SharedObject[] {
    // The set grows as it is walked.
    const found = new Set(start);
    for (const object of found) {
      for (const neighbours of next(object)) {
        this.spend(neighbours.size);
        for (const neighbour of neighbours) found.add(neighbour);
      }
    }
    return [...found];
  }
}

const ENDS = { view: ["bases", "views"], part: ["sources", "parts"], holds: ["contents", "containers"] } as const;

function namesOf(objects: readonly SharedObject[]): Set<string> {
  return new Set(objects.flatMap(({ names }) => [...names]));
}
