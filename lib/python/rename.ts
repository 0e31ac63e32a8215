/** Renaming a global within one source. Whether that is safe across sources is for the caller to say. */
import type { Replacement } from "../text/replacement.ts";
import { lookupsIn } from "./lookups.ts";
import type { Understood } from "./reading.ts";
import type { Occurrence } from "./recorder.ts";
import { STRING_OR_OPEN, withEscapesAsSpaces } from "./strings.ts";
import { placesOf, wordsOf } from "./words.ts";

export interface Renaming {
  readonly from: string;
  readonly to: string;
}

export interface Obstacle {
  /** In the source. */
  readonly offset: number;
  /** A clause of which the place is the subject. */
  readonly reason: string;
}

/** Comments, strings, and the lines and cells of magics that hold no Python. It need only be nearly right. */
const PROSE = new RegExp(
  [
    /^%%(?!time|capture|prun)[^]*/,
    /(?:^|=)[ \t]*(?:!|%(?!%|time|prun)).*/,
    /#.*/,
    new RegExp(STRING_OR_OPEN),
  ].map(({ source }) => source).join("|"),
  "gm",
);

/** In order. An import gains an `as`. `printedAs` is the new text for the `x` of `f"{x=}"`. */
export function renameInSource(
  source: string,
  reading: Understood,
  { from, to }: Renaming,
  printedAs = to,
): Replacement[] {
  const byOffset = new Map(reading.occurrences.filter(({ name }) => name === from).map((one) => [one.offset, one]));
  return [...byOffset.values()].sort((a, b) => a.offset - b.offset).map(({ offset, form }) => {
    const [place] = placesOf(from, source, offset);
    if (place?.start !== offset) throw new Error(`${from} is not at offset ${offset}.`);
    if (form === "imported") return { ...place, text: `${source.slice(offset, place.end)} as ${to}` };
    return { ...place, text: form === "printed" ? printedAs : to };
  });
}

/** The first place in this source that stands in the way. */
export function obstacleTo({ from, to }: Renaming, source: string, reading: Understood): Obstacle | undefined {
  for (const { offset, means, text = "" } of lookupsIn(source, reading)) {
    const words = wordsOf(withEscapesAsSpaces(text));
    const word = [from, to].find((name) => words.has(name));
    if (word) return { offset, reason: `looks up ${word} through ${means}` };
  }
  for (const occurrence of reading.occurrences) {
    const { name, offset } = occurrence;
    if (name === to) return { offset, reason: `already has a global ${to}` };
    const reason = name === from && reasonAgainst(occurrence, to);
    if (reason) return { offset, reason };
  }
  return undefined;
}

function reasonAgainst({ name, form, scope }: Occurrence, to: string): string | undefined {
  if (form === "package") return `binds ${name} by an import that no "as" can rename`;
  if (form === "wavering") return `reads ${name} in a class body that binds it too, so that it may mean either`;
  if (form === "stored") return `gives ${name} to %store, which keeps it under that name outside this code`;
  if (scope && !scope.meansGlobal(to)) return `uses ${name} where a local ${to} would take its place`;
  const mangled = [name, to].find((each) => scope?.mangles(each));
  if (mangled) return `uses ${name} in a class, where ${mangled} stands for a private name`;
  return undefined;
}

export interface ProseMention {
  readonly offset: number;
  readonly isComment: boolean;
}

/** The places at which `name` stands in a string, a comment or a shell command. */
export function mentionsOf(name: string, source: string): ProseMention[] {
  return [...source.matchAll(PROSE)].flatMap(({ 0: prose, index }) =>
    [...placesOf(name, prose)].map(({ start }) => ({ offset: index + start, isComment: prose.startsWith("#") }))
  );
}
