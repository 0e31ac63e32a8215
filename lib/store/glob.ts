/** A glob below a folder: `*`, `**`, `?`, `[12]` and `{a,b}`. It also takes in all that is in a folder which it matches. */
// @ts-types="@types/picomatch"
import picomatch from "picomatch/posix.js";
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
    // Picomatch would read these as a regex does, and they are common in files' names.
    const plain = pattern.replace(/[()|+"\\]/g, "\\$&");
    this.#isMatch = picomatch(plain, { nonegate: true, noextglob: true, posix: true });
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
