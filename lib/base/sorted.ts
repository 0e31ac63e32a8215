/** The first position from `low` to `high` at which `isBefore` is false. It must be true up to there, and not after. */
export function partitionPoint(low: number, high: number, isBefore: (position: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
