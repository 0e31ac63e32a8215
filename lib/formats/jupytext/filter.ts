/** jupytext's metadata filters, such as `tags,-all`, which say what a script shows of a notebook's metadata. */
import { Json } from "../../json/value.ts";
import type { Metadata } from "../plain_cell.ts";

/** How a cell is laid out in a script. The script shows these by its form, and never names them. */
const LAYOUT_KEYS = [
  "cell_marker",
  "lines_to_next_cell",
  "lines_to_end_of_cell_marker",
  "skipline",
  "noskipline",
];
const VOLATILE_KEYS = ["autoscroll", "collapsed", "scrolled", "trusted", "execution", "ExecuteTime"];
const HEADER_KEYS = ["jupytext", "kernelspec", "kernel_info", "orphan", "tocdepth"];
const WRITABLE_KEY = /^[\w.@/-]+$/;

/** Names may reach into an object, as in `jupytext.text_representation`. */
interface Filter {
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export function shownOnMarker(metadata: Metadata, setting: string): Map<string, Json> {
  if (metadata.size === 0) return new Map();
  const { added, removed } = parseFilter(setting);
  const isWhole = added.includes("all");
  if (!isWhole && removed.includes("all")) return without(only(metadata, added), LAYOUT_KEYS);
  const byDefault = isWhole ? [] : VOLATILE_KEYS.filter((key) => !added.includes(key));
  const emptyTags = !isWhole && metadata.get("tags")?.isEmpty ? ["tags"] : [];
  return without(metadata, [...removed, ...byDefault, ...emptyTags, ...LAYOUT_KEYS]);
}

export function shownInHeader(metadata: Metadata, setting: string): Map<string, Json> {
  const { added, removed } = parseFilter(setting);
  if (added.includes("all")) return without(metadata, removed);
  return removed.includes("all") ? only(metadata, added) : without(only(metadata, [...added, ...HEADER_KEYS]), removed);
}

function parseFilter(setting: string): Filter {
  const words = setting.split(",").map((word) => word.trim());
  const name = (word: string): string => word.replace(/^[+-]\s*/, "");
  return {
    added: words.filter((word) => !word.startsWith("-")).map(name),
    removed: words.filter((word) => word.startsWith("-")).map(name),
  };
}

function only(metadata: Metadata, names: readonly string[]): Map<string, Json> {
  const kept = new Map<string, Json>();
  for (const [key, value] of metadata) {
    const inner = namesInside(key, names);
    if (inner.length > 0) kept.set(key, Json.object(only(value.members, inner)));
    else if (names.includes(key) && WRITABLE_KEY.test(key)) kept.set(key, value);
  }
  return kept;
}

function without(metadata: Metadata, names: readonly string[]): Map<string, Json> {
  const kept = new Map<string, Json>();
  for (const [key, value] of metadata) {
    if (names.includes(key) || !WRITABLE_KEY.test(key)) continue;
    const inner = value.kind === "object" ? namesInside(key, names) : [];
    kept.set(key, inner.length > 0 ? Json.object(without(value.members, inner)) : value);
  }
  return kept;
}

function namesInside(key: string, names: readonly string[]): string[] {
  return names.filter((name) => name.startsWith(key + ".")).map((name) => name.slice(key.length + 1));
}
