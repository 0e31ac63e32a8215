/** The keys in which two objects differ, with the values where those are short. */
import type { Json } from "../../json/value.ts";
import { clip } from "../../text/excerpts.ts";

const LONGEST_SHOWN_VALUE = 80;
const DEEPEST_LEVEL = 2;

export interface MemberChange {
  /** Such as `kernelspec.name "a" → "b"`. */
  readonly text: string;
  /** Nobody chose the value: a front end wrote it by itself. */
  readonly isIncidental: boolean;
}

/** `incidental` holds the dotted paths of the values that nobody chose. */
export function memberChanges(
  older: Json | undefined,
  newer: Json | undefined,
  incidental: readonly string[] = [],
  parents: readonly string[] = [],
): MemberChange[] {
  const [before, after] = [older?.members ?? new Map<string, Json>(), newer?.members ?? new Map<string, Json>()];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [was, is, keys] = [before.get(key), after.get(key), [...parents, clip(key, 60)]];
    if (was?.equals(is)) return [];
    if (was?.kind === "object" && is?.kind === "object" && parents.length < DEEPEST_LEVEL) {
      return memberChanges(was, is, incidental, keys);
    }
    const path = keys.join(".");
    const change = !is ? "removed" : !was ? `added (${brief(is)})` : `${brief(was)} → ${brief(is)}`;
    const isIncidental = [was, is].every((value) => !value || !withoutIncidental(value, path, incidental));
    return { text: `${path} ${change}`, isIncidental };
  });
}

/** What is left of the value at this dotted path once the incidental paths are gone; `undefined` if nothing is. */
export function withoutIncidental(value: Json, path: string, incidental: readonly string[]): Json | undefined {
  if (incidental.some((each) => path === each || path.startsWith(`${each}.`))) return undefined;
  if (value.kind !== "object" || !incidental.some((each) => each.startsWith(`${path}.`))) return value;
  const rest = value.map((member, at) => withoutIncidental(member, `${path}.${value.entries[at]!.key}`, incidental));
  return rest.isEmpty ? undefined : rest;
}

function brief(value: Json): string {
  const text = value.literal ?? JSON.stringify(value.toData());
  return text.length <= LONGEST_SHOWN_VALUE ? text : `${text.length} characters`;
}
