/** Git's conflict markers, plain and diff3. No line of valid JSON starts like one, so they cannot be content. */
import { Buffer } from "node:buffer";
import { NbEditError } from "../../base/error.ts";
import { bomLength, encode, LF, locate } from "../../json/bytes.ts";

const SHORTEST_MARKER = 7;
/** The part of a conflict that each marker opens, and the parts that it may follow. */
const MARKERS: Record<string, { opens: ConflictPart; follows: readonly ConflictPart[] }> = {
  "<": { opens: "ours", follows: ["common"] },
  "|": { opens: "base", follows: ["ours"] },
  "=": { opens: "theirs", follows: ["ours", "base"] },
  ">": { opens: "common", follows: ["theirs"] },
};

type ConflictPart = "common" | "ours" | "base" | "theirs";

interface ConflictMarker {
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
  let part: ConflictPart = "common";
  let [done, width] = [0, 0];
  for (const marker of markersIn(bytes)) {
    // A part may hold a conflict of its own, with markers of another width, as the base of a criss-cross merge does.
    if (part !== "common" && marker.width !== width) continue;
    const { opens, follows } = MARKERS[marker.sign]!;
    if (!follows.includes(part)) throw unbalanced(bytes, marker.start);
    if (part === "common" || part === side) kept.push(bytes.subarray(done, marker.start));
    [part, done, width] = [opens, marker.end, marker.width];
  }
  if (part !== "common") throw unbalanced(bytes, done - 1);
  return Buffer.concat([...kept, bytes.subarray(done)]);
}

/** Two whole files as one conflict. Its markers are wider than any that they hold. */
export function betweenMarkers(ours: Uint8Array, theirs: Uint8Array): Uint8Array {
  let width = SHORTEST_MARKER;
  for (const marker of [...markersIn(ours), ...markersIn(theirs)]) width = Math.max(width, marker.width + 1);
  const line = (sign: string, label = ""): Uint8Array => encode(`${sign.repeat(width)}${label}\n`);
  const ended = (side: Uint8Array): Uint8Array[] => (side.at(-1) ?? LF) === LF ? [side] : [side, Uint8Array.of(LF)];
  return Buffer.concat([line("<", " ours"), ...ended(ours), line("="), ...ended(theirs), line(">", " theirs")]);
}

function* markersIn(bytes: Uint8Array): Generator<ConflictMarker> {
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
