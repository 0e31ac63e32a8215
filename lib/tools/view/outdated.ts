/** How a write's reply names the outputs that it has put out of date. */
import { listRanges } from "../../text/excerpts.ts";
import type { Outdated } from "../../workspace/analysis.ts";
import type { Audience } from "./page.ts";
import { type Paged, someOf } from "./paging.ts";

const MOST_INDICES = 1000;

/** Each is left out when it is empty. */
export interface OutdatedResult {
  /** The other cells whose outputs depend on a name that the write has changed. */
  stale?: Paged<number>;
  /** Those that depend on it only through a method call, such as `model.fit()`. */
  maybe_stale?: Paged<number>;
}

export function outdatedFields(audience: Audience, outdated: Outdated | undefined): OutdatedResult {
  const { stale = [], maybeStale = [] } = outdated ?? {};
  const most = audience.most(MOST_INDICES);
  return {
    ...(stale.length > 0 && { stale: someOf(stale, most) }),
    ...(maybeStale.length > 0 && { maybe_stale: someOf(maybeStale, most) }),
  };
}

export function outdatedLines(outdated: Outdated | undefined): string[] {
  const line = (label: string, indices: readonly number[] = []): string[] =>
    indices.length > 0 ? [`${label}: cell ${listRanges(indices)}.`] : [];
  return [...line("Outputs now stale", outdated?.stale), ...line("Outputs maybe stale", outdated?.maybeStale)];
}
