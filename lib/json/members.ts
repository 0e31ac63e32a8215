/** Comparing, finding and setting values that may be absent. */

import type { Json } from "./value.ts";

/** Whether the two mean the same, or both are absent. */
export function areEqual(a: Json | undefined, b: Json | undefined): boolean {
  return a ? a.equals(b) : !b;
}

/** `holder` with this member, or without it. */
export function withMember(holder: Json, key: string, value: Json | undefined): Json {
  return value ? holder.with(key, value) : holder.without(key);
}

/** The value that these keys lead to, each in the object that the one before gives. */
export function valueAt(holder: Json | undefined, keys: readonly string[]): Json | undefined {
  return keys.reduce((value, key) => value?.get(key), holder);
}
