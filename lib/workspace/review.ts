/** What a plan would break, put out of date, or seems to do by mistake. */
import { slipWarnings } from "../notebook/checks/rules.ts";
import type { Outdated } from "./analysis.ts";
import type { Plan } from "./plan.ts";

/** Its findings are warnings, but for the outputs that go stale. */
export async function review({ reader, notebook }: Plan): Promise<Outdated | undefined> {
  const { before, after, draft, isEarlierVersion } = notebook ?? {};
  if (!before || !after) return undefined;
  for (const words of draft ? await slipWarnings(draft) : []) reader.warn(words);
  const outdated = await reader.analysis.review({ before, after, draft });
  return outdated && isEarlierVersion ? { ...outdated, stale: [], maybeStale: [] } : outdated;
}
