export const IS_SOAK = Deno.env.get("NB_EDIT_SOAK") === "1";

/** A soak explores other cases each time. It prints its shift, and NB_EDIT_SEED repeats that run. */
const SEED_SHIFT = Number(Deno.env.get("NB_EDIT_SEED") ?? (IS_SOAK ? Math.floor(Math.random() * 2 ** 30) : 0));
if (IS_SOAK) console.log(`NB_EDIT_SEED=${SEED_SHIFT}`);

/** A small seeded generator (mulberry32), for tests and benchmarks that need the same choices on every run. */
export function seeded(start: number) {
  let seed = start + SEED_SHIFT;
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(next() * count);
  return { below, pick: <T>(items: readonly T[]): T => items[below(items.length)]! };
}

export type Random = ReturnType<typeof seeded>;

/** A seed for fast-check. */
export const seedOf = (seed: number) => seed + SEED_SHIFT;

/** How often to repeat: `quick` times in the ordinary run, and `soak` times in `deno task soak`. */
export function rounds(quick: number, soak = quick * 20): number {
  return IS_SOAK ? soak : quick;
}
