import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import * as fc from "fast-check";
import { decode, encode } from "../../lib/json/bytes.ts";
import { parse } from "../../lib/json/parse.ts";
import { JsonSyntaxError } from "../../lib/json/scan.ts";
import type { Json } from "../../lib/json/value.ts";
import { mangle } from "../support/mutate.ts";
import { rounds, seeded, seedOf } from "../support/random.ts";

const documents = fc.tuple(
  fc.jsonValue({ stringUnit: "binary", depthSize: "large", maxDepth: 4 }),
  fc.constantFrom(0, 1, "\t"),
)
  .map(([value, indent]) => JSON.stringify(value, null, indent as number));

/** Through the spans, where `toData` would hand a container to `JSON.parse`. */
function walk(value: Json): unknown {
  if (value.kind === "list") return value.items.map(walk);
  return value.kind === "object"
    ? Object.fromEntries(value.entries.map(({ key, value }) => [key, walk(value)]))
    : value.toData();
}

function assertAgrees(bytes: Uint8Array): void {
  let expected;
  try {
    expected = JSON.parse(decode(bytes));
  } catch {
    return assert.throws(() => parse(bytes), JsonSyntaxError);
  }
  assert.deepEqual(walk(parse(bytes)), expected);
}

Deno.test("the scanner reads generated documents as JSON.parse does", () => {
  fc.assert(fc.property(documents, (text) => assertAgrees(encode(text))), { seed: seedOf(1), numRuns: rounds(300) });
});

Deno.test("the scanner agrees with JSON.parse on mutated documents", () => {
  fc.assert(
    fc.property(documents, fc.nat(), (text, seed) => {
      const random = seeded(seed);
      for (let round = 0; round < 20; round++) {
        const bytes = mangle(text, random);
        if (isUtf8(bytes)) assertAgrees(bytes);
      }
    }),
    { seed: seedOf(2), numRuns: rounds(300) },
  );
});

Deno.test("beyond JSON it takes Python's three words and a byte order mark, and nothing else", () => {
  assert.deepEqual(walk(parse(encode("\ufeff[NaN,Infinity, -Infinity]"))), [NaN, Infinity, -Infinity]);
  for (const text of ["-NaN", "nan", "+1", "01", "1.", ".5", "[1,]", "{'a':1}", "[\u00a0]", "\ufeff\ufeff1", "/**/1"]) {
    assert.throws(() => parse(encode(text)), JsonSyntaxError, text);
  }
});

Deno.test("peeking finds the member that a reader sees, however its key is spelt or repeated", () => {
  const key = fc.constantFrom("id", "i", "ids", "", "\\u0069d", "i\\u0064", "id\\n", 'id\\"', "\\\\id", "íd", "ID");
  const members = fc.array(fc.tuple(key, fc.constantFrom("", " ", "\r\n\t"), documents), { maxLength: 5 });
  fc.assert(
    fc.property(members, (members) => {
      const text = `{${members.map(([key, gap, value]) => [`${gap}"${key}"`, ":", value, ""].join(gap))}}`;
      const found = parse(encode(text)).transient().peek("id");
      assert.deepEqual(found?.toData(), JSON.parse(text).id);
    }),
    { seed: seedOf(3), numRuns: rounds(300) },
  );
  for (const text of ['["id", 1]', '"id"', "null", "{ }"]) assert.equal(parse(encode(text)).peek("id"), undefined);
});
