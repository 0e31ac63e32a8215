/** Paths into metadata. A dot may lead into an object, or be part of a key, as in `application/vnd.databricks.v1+cell`. */
import type { Json } from "../../json/value.ts";

/** What becomes of an inner object that loses its last key. */
export type Emptied = "keep" | "drop";

export function valueAtDottedPath(object: Json | undefined, path: string): Json | undefined {
  for (const [key, value] of object?.members ?? []) {
    if (key === path) return value;
    const found = path.startsWith(`${key}.`) && valueAtDottedPath(value, path.slice(key.length + 1));
    if (found) return found;
  }
  return undefined;
}

export function withoutPaths(object: Json, paths: readonly string[], emptied: Emptied): Json {
  for (const path of paths) object = withoutPath(object, path, emptied);
  return object;
}

function withoutPath(object: Json, path: string, emptied: Emptied): Json {
  return object.map((value, at) => {
    const { key } = object.entries[at]!;
    if (key === path) return undefined;
    if (value.kind !== "object" || !path.startsWith(`${key}.`)) return value;
    const rest = withoutPath(value, path.slice(key.length + 1), emptied);
    return rest !== value && rest.isEmpty && emptied === "drop" ? undefined : rest;
  });
}
