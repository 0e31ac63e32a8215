/** How many items two sequences share at their start and, of the rest, at their end. */
export interface SharedEnds {
  readonly head: number;
  readonly tail: number;
}

export function sharedEnds<Item>(
  one: ArrayLike<Item>,
  other: ArrayLike<Item>,
  isSame: (one: Item, other: Item) => boolean = Object.is,
): SharedEnds {
  const most = Math.min(one.length, other.length);
  let head = 0;
  while (head < most && isSame(one[head]!, other[head]!)) head++;
  let tail = 0;
  while (head + tail < most && isSame(one[one.length - 1 - tail]!, other[other.length - 1 - tail]!)) tail++;
  return { head, tail };
}
