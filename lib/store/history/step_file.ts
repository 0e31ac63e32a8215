/**
 * One step of the undo history on disk, format 1: a line of JSON, then the literal bytes of each recipe in it, in the
 * order of {@link mapDeltas}. Steps are not synced: the digests tell a damaged one.
 * @module
 */
import { Buffer } from "node:buffer";
import { whileBusy } from "../busy.ts";
import { ifPossible, readInto } from "../files.ts";
import type { Pieces } from "../pieces.ts";
import type { Delta, Recipe } from "./delta.ts";

const HEADER_CHUNK_BYTES = 4096;

export const NO_DELTA: Delta = { recipe: [], literals: [] };

/** How one file changed. `Stored` is a whole delta, or its recipe alone in a header. */
export interface FileDeltas<Stored = Delta> {
  /** The digests of the file before and after the step. */
  readonly before: string;
  readonly after: string;
  /** Both recipes are empty where other steps or whole copies lead to these versions. */
  readonly backward: Stored;
  readonly forward: Stored;
}

/** What the writer of a step says about it. The first release said nothing. */
export interface StepNotes {
  /** Absent for a write that can be undone. `kept` holds a version that the file did not have through us. */
  readonly kind?: "undo" | "redo" | "created" | "kept";
  readonly summary?: string;
  /** How many writes an undo or a redo took. */
  readonly count?: number;
  /** Shared by the steps of one write to many notebooks. */
  readonly batch?: string;
  /** If the write went over an empty or cut-off file: the digest of the last good version. */
  readonly lastGood?: string;
  /** The digests of the versions of ours whose work this step brought back. */
  readonly recovered?: readonly string[];
  /** Its purpose was to remove something, which must not live on in a backup. */
  readonly isRemoval?: boolean;
  /** The notebook was made from another file, and so gets no backup. */
  readonly isCopy?: boolean;
  /** A paired text file was there, whether or not the write changed it. */
  readonly wasPaired?: boolean;
  /** Which cell became which, if the write knew. */
  readonly trail?: object;
  /** The size and time of the backup that we have left. */
  readonly backup?: string;
  /** The notebook's, for when it has to be made again. */
  readonly mode?: number;
}

export interface StoredStep<Stored = Delta> extends FileDeltas<Stored>, StepNotes {
  /** In ISO 8601. */
  readonly time?: string;
  /** The notebook's, so that the steps of a deleted one can be told. */
  readonly path?: string;
  /** Of an undo or a redo: the number of the newest write that stands after it, or 0. */
  readonly lastDone?: number;
  /** The notebook's change is kept as whole copies. */
  readonly isTooLarge?: boolean;
  /** A second file that the same write changed, by its real path. */
  readonly companion?: FileDeltas<Stored> & { readonly path: string };
  /** If someone else saved after the step before: the version which that step left, told in terms of `before`. */
  readonly previous?: { readonly digest: string; readonly backward: Stored };
}

export type StepHeader = StoredStep<Recipe>;

/** The bytes of a step's file. */
export function encodeStep(step: StoredStep): Pieces {
  const literals: Pieces[] = [];
  const header = mapDeltas(step, (delta) => {
    literals.push(delta.literals);
    return delta.recipe;
  });
  return [new TextEncoder().encode(JSON.stringify({ format: 1, ...header }) + "\n"), ...literals.flat()];
}

/** `undefined` if the file is gone or damaged. */
export function readStep(path: string): StoredStep | undefined {
  const bytes = ifPossible(() => whileBusy(() => Deno.readFileSync(path))) ?? new Uint8Array();
  let used = bytes.indexOf(0x0a) + 1;
  const header = parseHeader(bytes.subarray(0, used));
  const step = header && mapDeltas(header, (recipe) => {
    const start = used;
    for (const part of recipe) if (typeof part === "number") used += part;
    return { recipe, literals: [bytes.subarray(start, used)] };
  });
  return used === bytes.length ? step : undefined;
}

/** The same, reading no further than the first line. */
export function readStepHeader(path: string): StepHeader | undefined {
  return ifPossible(() => {
    using file = whileBusy(() => Deno.openSync(path));
    const chunks: Uint8Array[] = [];
    for (let size = HEADER_CHUNK_BYTES;; size *= 2) {
      const chunk = new Uint8Array(size);
      const count = readInto(file, chunk);
      const end = chunk.indexOf(0x0a);
      chunks.push(chunk.subarray(0, end < 0 ? count : end));
      if (end >= 0 || count < size) return parseHeader(Buffer.concat(chunks));
    }
  });
}

function parseHeader(line: Uint8Array): StepHeader | undefined {
  let header: (StepHeader & { readonly format: unknown }) | null;
  try {
    header = JSON.parse(new TextDecoder().decode(line));
  } catch {
    return undefined;
  }
  if (header?.format !== 1) return undefined;
  const { companion, previous } = header;
  const isSound = [header, companion ?? header].every(({ before, after, backward, forward }) =>
    typeof before === "string" && typeof after === "string" && isRecipe(backward) && isRecipe(forward)
  );
  return isSound && (!previous || isRecipe(previous.backward)) ? header : undefined;
}

function isRecipe(value: unknown): boolean {
  return Array.isArray(value) && value.flat().every((number) => Number.isInteger(number) && number >= 0);
}

/** Visits the deltas in the order in which the file stores their literal bytes. */
function mapDeltas<From, To>(
  { companion, previous, ...step }: StoredStep<From>,
  map: (delta: From) => To,
): StoredStep<To> {
  const both = (file: FileDeltas<From>): Pick<FileDeltas<To>, "backward" | "forward"> => ({
    backward: map(file.backward),
    forward: map(file.forward),
  });
  return {
    ...step,
    ...both(step),
    companion: companion && { ...companion, ...both(companion) },
    previous: previous && { ...previous, backward: map(previous.backward) },
  };
}
