/** Git's conflict markers, plain and diff3. No line of valid JSON starts like one, so they cannot be content. */
import { Buffer } from "node:buffer";
import { NbEditError } from "../../base/error.ts";
import { bomLength, LF, locate } from "../../json/bytes.ts";

const SHORTEST_MARKER = 7;
/** The part of a conflict that each marker opens, and the parts that it may follow. */
const MARKERS: Record<string, { opens: Part; follows: readonly Part[] }> = {
  "<": { opens: "ours", follows: ["common"] },
  "|": { opens: "base", follows: ["ours"] },
  "=": { opens: "theirs", follows: ["ours", "base"] },
  ">": { opens: "common", follows: ["theirs"] },
};

type Part = "common" | "ours" | "base" | "theirs";

interface Marker {
  readonly sign: string;
  readonly width: number;
  readonly start: number;
  readonly end: number;
}

/** The offset of the first marker line. */
export function findConflictMarker(bytes: Uint8Array): number | undefined {
  for (const marker of markersIn(bytes)) return marker.start;
  return undefined;
}

/** The file as it is with every conflict settled for one side. */
export function takeSide(bytes: Uint8Array, side: "ours" | "theirs"): Uint8Array {
  const kept: Uint8Array[] = [];
  let part: Part = "common";
  let [done, width] = [0, 0];
  for (const marker of markersIn(bytes)) {
    // The base of a criss-cross merge may hold a conflict of its own, with wider markers.
    if (part === "base" && marker.width !== width) continue;
    const { opens, follows } = MARKERS[marker.sign]!;
    if (!follows.includes(part)) throw unbalanced(bytes, marker.start);
    if (part === "common" || part === side) kept.push(bytes.subarray(done, marker.start));
    [part, done, width] = [opens, marker.end, marker.width];
  }
  if (part !== "common") throw unbalanced(bytes, done - 1);
  return Buffer.concat([...kept, bytes.subarray(done)]);
}

function* markersIn(bytes: Uint8Array): Generator<Marker> {
  for (let start = bomLength(bytes), end; start < bytes.length; start = end) {
    end = bytes.indexOf(LF, start) + 1 || bytes.length;
    const sign = String.fromCharCode(bytes[start]!);
    if (!Object.hasOwn(MARKERS, sign)) continue;
    let width = 1;
    while (bytes[start + width] === bytes[start]) width++;
    if (width >= SHORTEST_MARKER) yield { sign, width, start, end };
  }
}

function unbalanced(bytes: Uint8Array, offset: number): NbEditError {
  const { line } = locate(bytes, offset);
  return new NbEditError(
    "conflict_markers",
    `The git conflict markers do not pair up at line ${line}, so the two sides cannot be told apart. ` +
      "Get them back with git checkout --merge FILE, then repair again.",
    { place: { line } },
  );
}
