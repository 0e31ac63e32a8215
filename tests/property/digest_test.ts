import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Content } from "../../lib/base/content.ts";
import { digestOf, MARK_BYTES } from "../../lib/store/digest.ts";
import { rounds, seeded } from "../support/random.ts";

Deno.test("a digest that is taken up partway equals one made from the start, edit after edit", () => {
  const random = seeded(11);
  let bytes: Uint8Array = Uint8Array.from({ length: 3 * MARK_BYTES + 17 }, () => random.below(256));
  let digest = digestOf(Content.of(bytes));
  for (let round = 0; round < rounds(60); round++) {
    const nearMark = Math.max(0, random.below(4) * MARK_BYTES + random.below(3) - 1);
    const at = random.pick([nearMark, random.below(bytes.length), bytes.length]);
    const added = new Uint8Array(random.pick([0, 1, 1000, bytes.length < 3 * MARK_BYTES ? MARK_BYTES : 0])).fill(round);
    const old = Content.of(bytes);
    const [head, tail] = [old.slice(0, at), old.slice(at + random.pick([0, 1, 100_000]), bytes.length)];
    const literal = (bytes: Uint8Array) => [{ kind: "literal" as const, bytes }];
    const start = random.pick([head, tail, literal(bytes.slice(0, at).reverse())]);
    const content = new Content(bytes, [...start, ...literal(added), ...start === tail ? head : tail]);

    digest = digestOf(content, digest);
    bytes = content.joined();
    assert.equal(digest.hex, createHash("sha256").update(bytes).digest("hex"), `round ${round}`);
    assert.equal(digest.marks.length, Math.floor(bytes.length / MARK_BYTES));
  }
});
