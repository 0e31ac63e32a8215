/**
 * One step of the undo history on disk, format 1: a line of JSON, then the literal bytes of the way back, then those
 * of the way forward. Steps are not synced: the digests tell a damaged one.
 * @module
 */
import type { Delta, Recipe } from "./delta.ts";
import { writeAll } from "./files.ts";
import { inChunks, sizeOf } from "./pieces.ts";

export interface Step {
  /** The digests of the notebook before and after the edit. */
  readonly before: string;
  readonly after: string;
  readonly backward: Delta;
  readonly forward: Delta;
}

interface Header {
  readonly format: 1;
  readonly before: string;
  readonly after: string;
  readonly backward: Recipe;
  readonly forward: Recipe;
}

/** Returns the size of the file. */
export function writeStep(path: string, { before, after, backward, forward }: Step): number {
  const header: Header = { format: 1, before, after, backward: backward.recipe, forward: forward.recipe };
  const pieces = [new TextEncoder().encode(JSON.stringify(header) + "\n"), ...backward.literals, ...forward.literals];
  using file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  for (const chunk of inChunks(pieces)) writeAll(file, chunk);
  return sizeOf(pieces);
}

/** Throws if the file is no step of this format. */
export function readStep(path: string): Step {
  const bytes = Deno.readFileSync(path);
  const headerEnd = bytes.indexOf(0x0a) + 1;
  const header: Header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, headerEnd)));
  const middle = headerEnd + literalBytes(header.backward);
  if (header.format !== 1 || middle + literalBytes(header.forward) !== bytes.length) throw new Error("not a step");
  return {
    before: header.before,
    after: header.after,
    backward: { recipe: header.backward, literals: [bytes.subarray(headerEnd, middle)] },
    forward: { recipe: header.forward, literals: [bytes.subarray(middle)] },
  };
}

function literalBytes(recipe: Recipe): number {
  return recipe.reduce<number>((sum, part) => typeof part === "number" ? sum + part : sum, 0);
}
