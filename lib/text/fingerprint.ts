/**
 * Eight hex digits that tell one text from another; no defence against a forger. It is MurmurHash3's mixing, one
 * UTF-16 unit at a time: an outline hashes every cell, and a cryptographic hash would be most of its cost.
 */
export function fingerprint(text: string): string {
  return fingerprintNumber(text).toString(16).padStart(8, "0");
}

/** The same 32 bits as a number, from 0. */
export function fingerprintNumber(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) {
    hash ^= Math.imul(rotate(Math.imul(text.charCodeAt(at), 0xcc9e2d51), 15), 0x1b873593);
    hash = Math.imul(rotate(hash, 13), 5) + 0xe6546b64 | 0;
  }
  hash = Math.imul(hash ^ hash >>> 16, 0x85ebca6b);
  hash = Math.imul(hash ^ hash >>> 13, 0xc2b2ae35);
  return (hash ^ hash >>> 16) >>> 0;
}

function rotate(bits: number, by: number): number {
  return bits << by | bits >>> 32 - by;
}
