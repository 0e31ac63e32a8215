/**
 * Metadata on its way to a caller and back. Large values go out as markers, and whatever comes back unchanged,
 * marker or value, keeps its bytes.
 * @module
 */
import { NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { Json, newEntry } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";

const LARGEST_SHOWN = 500;
const ALWAYS_SHOWN = 40;
const VIEW_BUDGET = 2500;
const MOST_KEYS = 60;
const LONGEST_KEY = 120;
/** A large object with no more keys than this is opened, so that its small members stay visible. */
const MOST_KEYS_TO_OPEN = 12;
const DEEPEST_OPENED = 2;
/** The key that stands for all the keys which a view has no room for. */
const REST = "…";
const MARKER = /^<elided: \d+ (characters|more keys)>$/;

/** Metadata as plain data of bounded size. */
export function viewMetadata(metadata: Json | undefined): unknown {
  let room = VIEW_BUDGET;
  const view = (value: Json, depth: number): unknown => {
    const size = sizeOf(value);
    const isOpened = value.kind === "object" &&
      (depth === 0 || (size > LARGEST_SHOWN && depth <= DEEPEST_OPENED && room > 0 &&
        value.entries.length <= MOST_KEYS_TO_OPEN));
    if (!isOpened) {
      const isShown = size <= ALWAYS_SHOWN || size <= Math.min(LARGEST_SHOWN, room);
      room -= isShown ? size : ALWAYS_SHOWN;
      return isShown ? value.toData() : markerFor(value);
    }
    const { shown, hidden } = partition(value);
    const members = shown.map(([key, member]) => [key, view(member, depth + 1)]);
    return Object.fromEntries(hidden.length > 0 ? [...members, [REST, restMarker(hidden)]] : members);
  };
  return metadata ? view(metadata, 0) : {};
}

/** `stored` made equal to `wanted` or, with `merge`, patched by it as RFC 7386 says. */
export function assign(stored: Json | undefined, wanted: Json, merge: boolean): Json {
  if (wanted.kind === "object") return assignObject(stored?.kind === "object" ? stored : Json.of({}), wanted, merge);
  if (wanted.kind === "list") return assignList(stored?.kind === "list" ? stored : Json.of([]), wanted.items);
  if (stored && isSameScalar(stored, wanted)) return stored;
  if (wanted.kind !== "string") return wanted;
  if (!MARKER.test(wanted.text!)) return stored?.kind === "string" ? stored.withText(wanted.text!) : wanted;
  if (stored && wanted.text === markerFor(stored)) return stored;
  throw new NbEditError(
    "stale_marker",
    `${quote(wanted.text!)} is a view's marker for a large value, but no such value is stored at that place.`,
    { remedy: say`Read the metadata again, or use ${argument("merge", true)} and leave that key out.` },
  );
}

/** Whether `value` is what a view of `object` shows in place of the keys that it has no room for. */
function isRestMarker(value: Json | undefined, object: Json): boolean {
  if (!MARKER.test(value?.text ?? "")) return false;
  const { hidden } = partition(object);
  return hidden.length > 0 && value?.text === restMarker(hidden);
}

function assignObject(stored: Json, wanted: Json, merge: boolean): Json {
  const current = stored.members;
  const members = withStoredKeys(wanted.members, current);
  const keepsHidden = isRestMarker(members.get(REST), stored);
  if (keepsHidden) members.delete(REST);
  const unseen = new Set(keepsHidden ? partition(stored).hidden : []);
  const isRemoved = (key: string): boolean =>
    merge ? members.get(key)?.kind === "null" : !members.has(key) && !unseen.has(key);

  const kept = stored.map((value, at) => {
    const { key } = stored.entries[at]!;
    if (isRemoved(key)) return undefined;
    return members.has(key) && current.get(key) === value ? assign(value, members.get(key)!, merge) : value;
  });
  const added = [...members].filter(([key]) => !current.has(key) && !isRemoved(key));
  return kept.withNewMembers(added.map(([key, value]) => [key, assign(undefined, value, merge)]));
}

/** A reply shows half of a character as U+FFFD, so that is how a key with one comes back. */
function withStoredKeys(wanted: Map<string, Json>, stored: ReadonlyMap<string, unknown>): Map<string, Json> {
  const isAltered = (key: string): boolean => key.includes("\ufffd") && !stored.has(key);
  if (!wanted.keys().some(isAltered)) return wanted;
  const byShownKey = new Map(stored.keys().map((key) => [key.toWellFormed(), key]));
  return new Map(wanted.entries().map(([key, value]) => [isAltered(key) ? byShownKey.get(key) ?? key : key, value]));
}

function assignList(stored: Json, wanted: readonly Json[]): Json {
  const fingerprint = (value: Json): string => JSON.stringify(value.toData());
  const byContent = Map.groupBy(stored.entries.toReversed(), (entry) => fingerprint(entry.value));
  const matches = wanted.map((item) => byContent.get(fingerprint(item))?.pop());
  const matched = new Set(matches);
  return stored.withEntries(wanted.map((item, at) => {
    const entry = matches[at] ?? (matched.has(stored.entries[at]) ? undefined : stored.entries[at]);
    const value = assign(entry?.value, item, false);
    return !entry ? newEntry(value) : value === entry.value ? entry : { ...entry, value };
  }));
}

/** A view shows a number as a double, `NaN` as null and half of a character as U+FFFD, and so they come back. */
function isSameScalar(stored: Json, wanted: Json): boolean {
  if (stored.kind === "string" && stored.text?.toWellFormed() === wanted.text) return true;
  if (stored.kind !== "number") return stored.equals(wanted);
  const number = stored.toData() as number;
  if (!Number.isFinite(number)) return wanted.kind === "null";
  if (wanted.kind !== "number" || number !== wanted.toData()) return false;
  return wanted.integer === undefined || wanted.literal === String(number) || stored.equals(wanted);
}

function partition(object: Json): { shown: [string, Json][]; hidden: string[] } {
  const shown: [string, Json][] = [];
  const hidden: string[] = [];
  for (const [key, value] of object.members) {
    if (shown.length < MOST_KEYS && key.length <= LONGEST_KEY) shown.push([key, value]);
    else hidden.push(key);
  }
  return { shown, hidden };
}

/** The size is that of compact JSON, so that it does not depend on how the file is indented. */
function sizeOf(value: Json): number {
  return JSON.stringify(value.toData()).length;
}

function markerFor(value: Json): string {
  return `<elided: ${sizeOf(value)} characters>`;
}

function restMarker(hidden: readonly string[]): string {
  return `<elided: ${hidden.length} more keys>`;
}
