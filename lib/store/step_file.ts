/**
 * One step of the undo history on disk, format 1: a line of JSON, then the literal bytes of each recipe in it, in the
 * order of {@link mapWays}. Steps are not synced: the digests tell a damaged one.
 * @module
 */
import { Buffer } from "node:buffer";
import { whileBusy } from "./busy.ts";
import type { Delta, Recipe } from "./delta.ts";
import { readInto, writeAll } from "./files.ts";
import { inChunks, type Pieces } from "./pieces.ts";

const HEADER_CHUNK_BYTES = 4096;

/** How one file changed. `Way` is a whole delta, or its recipe alone in a header. */
export interface Change<Way = Delta> {
  /** The digests of the file before and after the edit. */
  readonly before: string;
  readonly after: string;
  readonly backward: Way;
  readonly forward: Way;
}

/** What a step says about itself. One that an earlier release wrote says nothing. */
export interface StepNotes {
  /** In ISO 8601. */
  readonly time?: string;
  readonly summary?: string;
  /** Shared by the steps of one write to many notebooks. */
  readonly batch?: string;
  /** The notebook's, so that the steps of a deleted one can be told. */
  readonly path?: string;
  /** If the write went over an empty or cut-off file: the digest of the last good version. */
  readonly lastGood?: string;
  /** The digests of the versions of ours whose work this step brought back. */
  readonly recovered?: readonly string[];
  /** The notebook's change could not be kept, and its recipes are empty. */
  readonly isTooLarge?: boolean;
}

export interface Step<Way = Delta> extends Change<Way>, StepNotes {
  /** A second file that the same write changed, by its real path. */
  readonly companion?: Change<Way> & { readonly path: string };
  /** If someone else saved after the step before: the version which that step left, told in terms of `before`. */
  readonly previous?: { readonly digest: string; readonly backward: Way };
}

export type StepHeader = Step<Recipe>;

/** The bytes of a step's file. */
export function encodeStep(step: Step): Pieces {
  const literals: Pieces[] = [];
  const header = mapWays(step, (delta) => {
    literals.push(delta.literals);
    return delta.recipe;
  });
  return [new TextEncoder().encode(JSON.stringify({ format: 1, ...header }) + "\n"), ...literals.flat()];
}

export function writeStep(path: string, encoded: Pieces): void {
  using file = whileBusy(() => Deno.openSync(path, { write: true, createNew: true, mode: 0o600 }));
  for (const chunk of inChunks(encoded)) writeAll(file, chunk);
}

/** Throws if the file is no step of this format. */
export function readStep(path: string): Step {
  const bytes = whileBusy(() => Deno.readFileSync(path));
  let used = bytes.indexOf(0x0a) + 1;
  const step = mapWays(parseHeader(bytes.subarray(0, used)), (recipe) => {
    const start = used;
    for (const part of recipe) if (typeof part === "number") used += part;
    return { recipe, literals: [bytes.subarray(start, used)] };
  });
  if (used !== bytes.length) throw new Error("not a step");
  return step;
}

/** Reads no further than the first line. Throws if that is no header of this format. */
export function readStepHeader(path: string): StepHeader {
  using file = whileBusy(() => Deno.openSync(path));
  const chunks: Uint8Array[] = [];
  for (let size = HEADER_CHUNK_BYTES;; size *= 2) {
    const chunk = new Uint8Array(size);
    const count = readInto(file, chunk);
    const end = chunk.indexOf(0x0a);
    chunks.push(chunk.subarray(0, end < 0 ? count : end));
    if (end >= 0 || count < size) return parseHeader(Buffer.concat(chunks));
  }
}

export function headerIfReadable(path: string): StepHeader | undefined {
  try {
    return readStepHeader(path);
  } catch {
    return undefined;
  }
}

function parseHeader(line: Uint8Array): StepHeader {
  const { format, ...header } = JSON.parse(new TextDecoder().decode(line));
  const { before, after, backward, forward } = header;
  const isSound = [before, after].every((digest) => typeof digest === "string") &&
    [backward, forward].every(Array.isArray);
  if (format !== 1 || !isSound) throw new Error("not a step");
  return header;
}

/** Visits the deltas in the order in which the file stores their literal bytes. */
function mapWays<From, To>({ companion, previous, ...step }: Step<From>, map: (way: From) => To): Step<To> {
  const both = (change: Change<From>): Pick<Change<To>, "backward" | "forward"> => ({
    backward: map(change.backward),
    forward: map(change.forward),
  });
  return {
    ...step,
    ...both(step),
    companion: companion && { ...companion, ...both(companion) },
    previous: previous && { ...previous, backward: map(previous.backward) },
  };
}
