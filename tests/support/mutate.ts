// deno-lint-ignore-file no-explicit-any
/** Seeded damage, to a notebook's structure or to its bytes. */
import { Buffer } from "node:buffer";
import type { Random } from "./random.ts";

const KEYS = [
  ...["id", "outputs", "execution_count", "attachments", "source", "metadata", "cell_type", "output_type", "data"],
  ...["text", "name", "tags", "collapsed", "scrolled", "format", "jupyter", "execution", "kernelspec", "language_info"],
  ...["title", "authors", "orig_nbformat", "display_name", "text/plain", "application/json", "extra"],
];
const VALUES = [
  ...[null, true, 0, 1, -1, 2.5, "", "x", "auto", "code", "markdown", "raw", "stream", "a,b", "a b"],
  ...[[], {}, ["a"], ["a", "a"], [1], [null], { a: 1 }, { a: "b" }, { name: "x" }, { a: {} }],
];

/** Removes, replaces or adds one member somewhere in `data`, in place. */
export function corrupt(data: any, { below, pick }: Random): void {
  const holders: any[] = [];
  const visit = (value: any, depth: number) => {
    if (typeof value !== "object" || value === null || depth > 5) return;
    holders.push(value);
    for (const inner of Object.values(value)) visit(inner, depth + 1);
  };
  visit(data, 0);
  const holder = pick(holders);
  const keys = Object.keys(holder);
  const value = structuredClone(pick(VALUES));
  const way = keys.length === 0 ? 0 : below(3);
  if (way === 0) holder[Array.isArray(holder) ? holder.length : pick(KEYS)] = value;
  else if (way === 1) holder[pick(keys)] = value;
  else if (Array.isArray(holder)) holder.splice(below(keys.length), 1);
  else delete holder[pick(keys)];
}

const SNIPPETS = [...'",:[]{}\\\n\t 0-e.', "null", "\\u", "\\ud800", "\0", "é", "<<<<<<< a\n", "\n=======\n"];

/** The bytes with one to three cuts, repeats or insertions. */
export function mangle(text: string, { below, pick }: Random): Buffer {
  let bytes = Buffer.from(text);
  for (let count = 1 + below(3); count > 0; count--) {
    const at = below(bytes.length + 1);
    const end = Math.min(bytes.length, at + pick([0, 1, 1, 2, 12]));
    const put = pick([
      () => Buffer.alloc(0),
      () => Buffer.from(pick(SNIPPETS)),
      () => Buffer.from(pick(SNIPPETS)),
      () => Buffer.from([below(256)]),
      () => bytes.subarray(Math.max(0, at - 9), end),
    ])();
    bytes = Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(end)]);
  }
  return bytes;
}
