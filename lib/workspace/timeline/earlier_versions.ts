/** The versions between which a notebook was edited by us or saved by others, for telling which outputs are stale. */
import { Content } from "../../base/content.ts";
import { unlessRefused } from "../../base/error.ts";
import type { EarlierVersion } from "../../notebook/flow/baselines.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { digestOf } from "../../store/digest.ts";
import type { Cache } from "../cache.ts";
import { revOf } from "../notebook_file.ts";
import type { Timeline } from "./timeline.ts";

/** Of the older versions that one question opens. Past either limit, only execution counts tell what is stale. */
const MOST_VERSIONS = 20;
const MOST_BYTES = 32 * 2 ** 20;

/** Newest first. `undefined` if we have never written the notebook. */
export function earlierVersionsOf(timeline: Timeline, cache: Cache): Iterable<EarlierVersion> | undefined {
  const size = timeline.now?.file.bytes.length ?? 0;
  if (!timeline.call.settings.history || size > MOST_BYTES || timeline.lastLeft === undefined) return undefined;
  return opened(timeline, cache, Math.min(MOST_VERSIONS, Math.floor(MOST_BYTES / size)));
}

function* opened(timeline: Timeline, cache: Cache, most: number): Generator<EarlierVersion> {
  for (const [at, { digest, wasOnlyEdited }] of turningPointsOf(timeline).slice(0, most).entries()) {
    // Edit after edit asks for the version from which they all began, so a server keeps the newest.
    const notebook = at === 0 ? openThrough(cache, timeline, digest) : timeline.open(digest);
    if (!notebook) return;
    yield { notebook, wasOnlyEdited };
  }
}

function openThrough(cache: Cache, timeline: Timeline, digest: string): Notebook | undefined {
  const key = `${timeline.path}\0earlier`;
  const kept = cache.get(key);
  const known = kept?.digest.hex === digest ? kept : undefined;
  const bytes = (known?.content ?? timeline.find(digest))?.joined();
  const notebook = bytes && unlessRefused(() => Notebook.open(bytes, revOf(digest), known?.memo));
  if (!notebook) return undefined;
  const content = Content.of(bytes);
  cache.set(key, known ?? { content, digest: digestOf(content), memo: notebook.memo() });
  return notebook;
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
