import type { Json } from "./value.ts";

/** On one line, with its numbers as they are spelt. Jupyter sorts the keys when it saves, so a comparison must too. */
export function compactJson(value: Json, isSorted: boolean): string {
  if (!value.isContainer) return value.literal ?? JSON.stringify(value.text);
  const { entries } = value.transient();
  if (value.kind === "list") return `[${entries.map((entry) => compactJson(entry.value, isSorted)).join(",")}]`;
  const members = entries.map((entry) => `${JSON.stringify(entry.key)}:${compactJson(entry.value, isSorted)}`);
  return `{${(isSorted ? members.sort() : members).join(",")}}`;
}
