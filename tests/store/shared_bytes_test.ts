import assert from "node:assert/strict";
import { Content, type Part } from "../../lib/base/content.ts";
import { inTermsOf } from "../../lib/store/history/shared_bytes.ts";
import { rounds, seeded } from "../support/random.ts";

Deno.test("a file told in terms of another has the same bytes, and spells out little more than what is new", () => {
  const random = seeded(5);
  for (let round = 0; round < rounds(100); round++) {
    const alphabet = random.pick([1, 2, 256, 256]);
    const noise = (length: number) => Uint8Array.from({ length }, () => random.below(alphabet));
    const old = noise(random.pick([0, 31, 500, 30_000]));
    const parts = Array.from({ length: random.below(6) }, (): Part[] => {
      const start = random.below(old.length);
      const end = start + random.below(old.length - start + 1);
      return [{ kind: "copy", start, end }, { kind: "literal", bytes: noise(random.below(50)) }];
    }).flat();
    const bytes = new Content(old, parts).joined();
    const told = inTermsOf(old, bytes);
    assert(told.base === old && told.equals(bytes), `round ${round}`);
    const spelt = told.parts.reduce((sum, part) => sum + (part.kind === "literal" ? part.bytes.length : 0), 0);
    if (alphabet === 256) assert(spelt <= parts.length * 150, `round ${round}: ${spelt}`);
  }
});
