/**
 * Jupyter's "multiline string": one string, or a list of strings that are joined with nothing.
 * @module
 */
import { type Entry, Json, newEntry } from "../../json/value.ts";
import { endsLine, splitLines } from "../../text/lines.ts";
import { applyReplacements, type Replacement } from "../../text/replacement.ts";

export function isMultiline(value: Json): boolean {
  return value.kind === "string" || isListOfStrings(value);
}

export function isListOfStrings(value: Json): boolean {
  return value.kind === "list" && value.transient().entries.every((entry) => entry.value.kind === "string");
}

/** In a faulty file, null reads as nothing and any other value as its JSON. */
export function readMultiline(value: Json | undefined): string {
  const data = value?.toData();
  const spell = (item: unknown): string => typeof item === "string" ? item : JSON.stringify(item ?? undefined) ?? "";
  return Array.isArray(data) ? data.map(spell).join("") : spell(data);
}

/** `stored` with another text, in the same form. Every string that can stay as it is, stays. */
export function withMultiline(stored: Json | undefined, text: string): Json {
  if (stored?.kind === "string") return stored.withText(text);
  if (!stored || !isListOfStrings(stored)) return Json.of(splitLines(text));

  const entries = stored.entries;
  const items = entries.map((entry) => entry.value.text!);
  const { head, tail, middle } = keptEnds(items, text);
  const changed = entries.slice(head, entries.length - tail);
  // Some writers put many lines in one item. Such an item stays one.
  const isBlock = changed.length === 1 && splitLines(items[head]!).length > 1 && middle !== "";
  const rebuilt = reuseEntries(changed, isBlock ? [middle] : splitLines(middle));
  return stored.withEntries([...entries.slice(0, head), ...rebuilt, ...entries.slice(entries.length - tail)]);
}

/**
 * `stored` after replacements that each stay within a line, with its items divided exactly as before, even where
 * that is not by lines. `undefined` if the replacements are not of that kind.
 */
export function withReplacementsInItems(
  stored: Json | undefined,
  replacements: readonly Replacement[],
): Json | undefined {
  if (!stored || !isListOfStrings(stored)) return undefined;
  const items: Json[] = [];
  let [base, next] = [0, 0];
  for (const item of stored.items) {
    const old = item.text!;
    const first = next;
    while (next < replacements.length && old !== "" && replacements[next]!.end <= base + old.length) next++;
    const inside = replacements.slice(first, next);
    const text = applyReplacements(old, inside, base);
    const fits = inside.every(({ start, end, text: inserted }) =>
      start >= base && start < end && text !== "" && !hasBreak(old.slice(start - base, end - base) + inserted)
    );
    if (!fits) return undefined;
    base += old.length;
    items.push(item.withText(text));
  }
  return next === replacements.length ? stored.map((_, at) => items[at]) : undefined;
}

function hasBreak(text: string): boolean {
  return splitLines(text + ".").length > 1;
}

/** How many items at each end still fit `text`, and the text that lies between them. */
function keptEnds(items: readonly string[], text: string): { head: number; tail: number; middle: string } {
  const isLineStart = (at: number): boolean =>
    at === 0 || (endsLine(text[at - 1]!) && !(text[at - 1] === "\r" && text[at] === "\n"));
  // Where the file already had a cut in the middle of a line, keeping that cut changes nothing.
  const wasOddCut = (item: number): boolean => item > 0 && !endsLine(items[item - 1]!) && items[item - 1] !== "";
  const lastWithText = items.findLastIndex((item) => item !== "");

  let [head, start] = [0, 0];
  for (let item = 0, at = 0; item <= lastWithText && text.startsWith(items[item]!, at); item++) {
    at += items[item]!.length;
    const getsItsNewline = endsLine(text[at] ?? "") && !endsLine(items[item + 1]?.[0] ?? "");
    const isCut = isLineStart(at) || at === text.length ||
      (item < lastWithText && wasOddCut(item + 1) && !getsItsNewline);
    if (isCut) [head, start] = [item + 1, at];
  }
  let [tail, end] = [0, text.length];
  for (let item = items.length - 1, at = text.length; item >= head; item--) {
    at -= items[item]!.length;
    if (at < start || !text.startsWith(items[item]!, at)) break;
    if (isLineStart(at) || wasOddCut(item)) [tail, end] = [items.length - item, at];
  }
  return { head, tail, middle: text.slice(start, end) };
}

/** An entry for each line: an old one with that text, else an old one that is left over, respelt, else a new one. */
function reuseEntries(old: readonly Entry[], lines: readonly string[]): Entry[] {
  const byText = Map.groupBy(old.toReversed(), (entry) => entry.value.text!);
  const same = lines.map((line) => byText.get(line)?.pop());
  const used = new Set(same);
  const leftOver = old.filter((entry) => !used.has(entry)).reverse();
  return lines.map((line, at) => {
    if (same[at]) return same[at];
    const entry = leftOver.pop();
    return entry ? { ...entry, value: entry.value.withText(line) } : newEntry(Json.of(line));
  });
}
