import { bomLength, skipSpace } from "./bytes.ts";
import type { Jumps } from "./jumps.ts";
import { scan } from "./scan.ts";
import { Json, Stored } from "./value.ts";

/** The root value of a document. `known` is an earlier scan of the very same bytes. */
export function parse(bytes: Uint8Array, known: Jumps = scan(bytes)): Stored {
  return new Stored({ bytes, jumps: known }, skipSpace(bytes, bomLength(bytes)));
}

/** A number that a JavaScript number would change: `1.0`, or an integer past 2^53. */
const FRAGILE_NUMBER = /^-?(\d+\.0|\d{16,})$/;

/** `JSON.parse`, except that a number which would lose its spelling comes as a {@link Json}. */
export function parseKeepingNumbers(text: string): unknown {
  if (!/\d{16}|\d\.0(?!\d)/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const spelling = context?.source ?? "";
    return typeof value === "number" && FRAGILE_NUMBER.test(spelling) ? Json.number(spelling) : value;
  });
}
