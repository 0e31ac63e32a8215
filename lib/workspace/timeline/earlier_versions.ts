/** The versions between which a notebook was edited by us or saved by others, for telling which outputs are stale. */
import type { EarlierVersion } from "../../notebook/flow/baselines.ts";
import type { Timeline } from "./timeline.ts";

/** Of the older versions that one question opens. Past either limit, only execution counts tell what is stale. */
const MOST_VERSIONS = 20;
const MOST_BYTES = 32 * 2 ** 20;

/** Newest first. `undefined` if we have never written the notebook. */
export function earlierVersionsOf(timeline: Timeline): Iterable<EarlierVersion> | undefined {
  const size = timeline.now?.file.bytes.length ?? 0;
  if (!timeline.call.settings.history || size > MOST_BYTES || timeline.lastLeft === undefined) return undefined;
  return opened(timeline, Math.min(MOST_VERSIONS, Math.floor(MOST_BYTES / size)));
}

function* opened(timeline: Timeline, most: number): Generator<EarlierVersion> {
  for (const { digest, wasOnlyEdited } of turningPointsOf(timeline).slice(0, most)) {
    const notebook = timeline.open(digest);
    if (!notebook) return;
    yield { notebook, wasOnlyEdited };
  }
}

interface TurningPoint {
  readonly digest: string;
  readonly wasOnlyEdited: boolean;
}

/** Each version is traced to where it first appeared, so that whatever an undo has taken back is left out. */
function turningPointsOf(timeline: Timeline): TurningPoint[] {
  const parents = new Map<string, TurningPoint | undefined>();
  const note = (digest: string, parent: string | undefined, wasOnlyEdited: boolean): void => {
    if (!parents.has(digest)) parents.set(digest, parent === undefined ? undefined : { digest: parent, wasOnlyEdited });
  };
  let left: string | undefined;
  for (const { state, before, after } of [...timeline.events()].reverse()) {
    if (state !== "created") note(before, left, false);
    note(after, state === "created" ? undefined : before, true);
    left = after;
  }
  note(timeline.digest, left, false);

  const points: TurningPoint[] = [];
  for (let point = parents.get(timeline.digest); point; point = parents.get(point.digest)) {
    if (point.wasOnlyEdited && points.at(-1)?.wasOnlyEdited) points.pop();
    points.push(point);
  }
  return points;
}
