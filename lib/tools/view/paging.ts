/** The one pager, which cuts lists for JSON and for text. `limits.ts` holds whole replies to their size. */

/** The characters that one list may take, which leaves a reply room for its other keys and its warnings. */
export const LIST_ROOM = 44_000;

/** The last item of a list that was cut. */
export interface Cut {
  /** How many items are left out. */
  omitted: number;
  /** The `start` that gives them. Absent where no call can, as after a write. */
  next_start?: number;
}

/** A list that may be cut, and then ends with a {@link Cut}. */
export type Paged<Item> = (Item | Cut)[];

/** A list whose items are worked out only as far as a page needs them. */
export interface Sequence<Item> {
  /** The length of the whole list. */
  readonly total: number;
  readonly start: number;
  /** The item at a position of the whole list, or `undefined` to end the page before it. */
  readonly show: (position: number) => Item | undefined;
  /** The `start` that leads to a position, if that is not the position itself. */
  readonly startOf?: (position: number) => number | undefined;
}

export interface PageRequest<Item> extends Sequence<Item> {
  /** Infinity where the reply is not bounded at all. */
  readonly most: number;
  readonly room?: number;
  /** How much of the room an item takes. The default is its length as JSON. */
  readonly sizeOf?: (item: Item) => number;
}

export function sequenceOf<Item>(items: readonly Item[], start = 0): Sequence<Item> {
  return { total: items.length, start, show: (position) => items[position] };
}

export function mapSequence<Item, Shown>(sequence: Sequence<Item>, show: (item: Item) => Shown): Sequence<Shown> {
  return {
    ...sequence,
    show(position) {
      const item = sequence.show(position);
      return item === undefined ? undefined : show(item);
    },
  };
}

/** The items from `start` on that fit, at least one. If there are more, the list ends with where to go on. */
export function paginate<Item>(request: PageRequest<Item>): Paged<Item> {
  const { total, start, most, show, startOf = (position) => position, sizeOf = jsonLength } = request;
  const page: Paged<Item> = [];
  let room = request.room ?? LIST_ROOM;
  let next = start;
  for (; next < total && page.length < most; next++) {
    const item = show(next);
    if (item === undefined) break;
    if (most < Infinity) room -= sizeOf(item) + 1;
    if (room < 0 && page.length > 0) break;
    page.push(item);
  }
  if (next < total) page.push({ omitted: total - next, next_start: startOf(next) });
  return page;
}

function jsonLength(item: unknown): number {
  return JSON.stringify(item).length;
}

/** {@link paginate} over a list that is at hand. */
export function pageOf<Item, Shown>(
  items: readonly Item[],
  start: number,
  most: number,
  show: (item: Item) => Shown,
): Paged<Shown> {
  return paginate({ ...mapSequence(sequenceOf(items, start), show), most });
}

/** The start of a list that no call can continue, such as what a write has done. */
export function someOf<Item>(items: readonly Item[], most: number): Paged<Item> {
  return paginate({ ...sequenceOf(items), most, startOf: () => undefined });
}

export function isCut(item: unknown): item is Cut {
  return typeof item === "object" && item !== null && "omitted" in item && Object.keys(item).length <= 2;
}

export function itemsOf<Item>(page: Paged<Item>): Item[] {
  return page.filter((item): item is Item => !isCut(item));
}

/** The key by which a reply repeats where its list goes on; none if the list is whole. */
export function nextStartOf(page: Paged<unknown>): { next_start?: number } {
  const last = page.at(-1);
  return isCut(last) ? { next_start: last.next_start } : {};
}
