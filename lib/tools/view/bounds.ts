/** How lists in JSON replies are kept from growing without bound. */
import { lazily } from "./page.ts";

/** About 20,000 tokens, which every client that we know of takes. */
export const MOST_LIST_CHARACTERS = 50_000;

export interface Cut {
  readonly omitted: number;
  readonly next_start?: number;
}

/** Up to `most` items from `start` on. If there are more, the list ends with where to go on. */
export function pageOf<T, Shown>(
  items: readonly T[],
  start: number,
  most: number,
  show: (item: T) => Shown,
): (Shown | Cut)[] {
  return continued(withinBounds(lazily(items, start, show), most), start, items.length);
}

/** `shown`, which are the items from `start` on out of `total`, and then where to go on if there are more. */
export function continued<Shown>(shown: Shown[], start: number, total: number): (Shown | Cut)[] {
  const next = start + shown.length;
  return next < total ? [...shown, { omitted: total - next, next_start: next }] : shown;
}

/** The start of a list that no call can continue, such as what a write has done. */
export function someOf<T>(items: readonly T[], most: number): (T | Cut)[] {
  const shown = withinBounds(items, most);
  return shown.length < items.length ? [...shown, { omitted: items.length - shown.length }] : shown;
}

function withinBounds<T>(items: Iterable<T>, most: number): T[] {
  if (most === Infinity) return [...items];
  const shown: T[] = [];
  let room = MOST_LIST_CHARACTERS;
  for (const item of items) {
    room -= JSON.stringify(item).length;
    if (shown.length >= most || (room < 0 && shown.length > 0)) break;
    shown.push(item);
  }
  return shown;
}
