/** A glob below a folder: `*`, `**`, `?`, `[12]` and `{a,b}`. It also takes in all that is in a folder which it matches. */
import { posix } from "node:path";
import { NbEditError } from "../base/error.ts";

/** Each star in a name multiplies the ways that a failing match has to try. */
const MOST_STARS_IN_NAME = 5;

export function hasWildcard(text: string): boolean {
  return /[*?]|\[.+\]|\{.*,.*\}/s.test(text);
}

/** Its paths start below the folder, and have slashes on every system. */
export class Glob {
  readonly #isMatch: (way: string) => boolean;
  readonly #deepest: number;

  constructor(pattern: string) {
    const names = pattern.split("/");
    if (names.some((name) => name.split("*").length - 1 > MOST_STARS_IN_NAME)) {
      throw new NbEditError("bad_path", `A name in a glob may have at most ${MOST_STARS_IN_NAME} stars. Use fewer.`);
    }
    this.#isMatch = (way) => posix.matchesGlob(way, pattern);
    this.#deepest = pattern.includes("**") ? Infinity : names.length;
  }

  matches(way: string): boolean {
    const names = way.split("/");
    return names.some((_, at) => this.#isMatch(names.slice(0, at + 1).join("/")));
  }

  /** Whether anything in this folder can match. */
  reachesInto(way: string): boolean {
    return way.split("/").length < this.#deepest || this.matches(way);
  }
}
