/** A three-way merge of objects by key. The result is ours, edited, so what stays keeps its bytes. */
import { areEqual } from "../../json/members.ts";
import { Json, newEntry } from "../../json/value.ts";
import type { Side } from "../model/conflicts.ts";

/** One thing as the base and the two sides have it; `undefined` where one lacks it. */
export type ThreeWay<T> = Readonly<Record<Side | "base", T | undefined>>;

/** Says whose value stands at `path`, where both sides changed it. */
export type Referee = (path: readonly string[]) => Side;

/** With another name these describe another kernel or language, and a mix of two would describe none. */
const NAMED_WHOLES = ["kernelspec", "language_info"];

/** Our object with their changes to every member but those in `except`. */
export function mergeMembers(
  objects: ThreeWay<Json>,
  referee: Referee,
  { except = [], path = [] }: { readonly except?: readonly string[]; readonly path?: readonly string[] },
): Json {
  const membersOf = (object: Json | undefined): Map<string, Json> => object?.members ?? new Map();
  const [base, ours, theirs] = [membersOf(objects.base), membersOf(objects.ours), membersOf(objects.theirs)];
  const merged = new Map<string, Json | undefined>();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const values = { base: base.get(key), ours: ours.get(key), theirs: theirs.get(key) };
    merged.set(key, except.includes(key) ? values.ours : mergeValues(values, referee, [...path, key]));
  }
  const stored = objects.ours ?? Json.of({});
  const kept = stored.map((value, at) => {
    const { key } = stored.entries[at]!;
    return merged.get(key) === ours.get(key) ? value : merged.get(key);
  });
  const added = [...merged].flatMap(([key, value]) => value && !ours.has(key) ? [[key, value] as const] : []);
  return added.length > 0 ? kept.withNewMembers(added) : kept;
}

function mergeValues(values: ThreeWay<Json>, referee: Referee, path: readonly string[]): Json | undefined {
  const { base, ours, theirs } = values;
  if (areEqual(theirs, base) || areEqual(theirs, ours)) return ours;
  const key = path.at(-1) ?? "";
  const isOursUnchanged = areEqual(ours, base);
  if (ours?.kind === "object" && theirs?.kind === "object") {
    const isWhole = NAMED_WHOLES.includes(key) && !areEqual(ours.get("name"), theirs.get("name"));
    if (isOursUnchanged || !isWhole) return mergeMembers(values, referee, { path });
  }
  if (isOursUnchanged) return theirs;
  if (key === "tags" && [ours, theirs].every((tags) => !tags || tags.kind === "list")) return mergeTags(values);
  return values[referee(path)];
}

function mergeTags({ base, ours = Json.of([]), theirs }: ThreeWay<Json>): Json | undefined {
  const has = (tags: Json | undefined, tag: Json): boolean => tags?.items.some((each) => each.equals(tag)) ?? false;
  const kept = ours.entries.filter(({ value }) => has(theirs, value) || !has(base, value));
  const added = (theirs?.items ?? []).filter((tag) => !has(base, tag) && !has(ours, tag));
  const tags = ours.withEntries([...kept, ...added.map((tag) => newEntry(tag))]);
  return tags.isEmpty && !ours.origin?.isEmpty ? undefined : tags;
}
