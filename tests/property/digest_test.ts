import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { digestOf, MARK_BYTES } from "../../lib/store/digest.ts";
import { rounds, seeded } from "../support/random.ts";

Deno.test("a digest that is taken up partway equals one made from the start, edit after edit", () => {
  const random = seeded(11);
  let bytes = Uint8Array.from({ length: 3 * MARK_BYTES + 17 }, () => random.below(256));
  let digest = digestOf([bytes]);
  for (let round = 0; round < rounds(60); round++) {
    const nearMark = Math.max(0, random.below(4) * MARK_BYTES + random.below(3) - 1);
    const at = random.pick([nearMark, random.below(bytes.length), bytes.length]);
    const added = new Uint8Array(random.pick([0, 1, 1000, bytes.length < 3 * MARK_BYTES ? MARK_BYTES : 0])).fill(round);
    const [head, tail] = [bytes.subarray(0, at), bytes.subarray(at + random.pick([0, 1, 100_000]))];
    const pieces = random.pick([[head, added, tail], [tail, added, head], [head.slice().reverse(), added, tail]]);

    digest = digestOf(pieces, { bytes, digest });
    bytes = new Uint8Array(Buffer.concat(pieces));
    assert.equal(digest.hex, createHash("sha256").update(bytes).digest("hex"), `round ${round}`);
    assert.equal(digest.marks.length, Math.floor(bytes.length / MARK_BYTES));
  }
});
