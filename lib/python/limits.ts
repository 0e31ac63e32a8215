/** The most characters of one source that are parsed. */
export const LONGEST_SOURCE = 500_000;
/** CPython's own limit. */
export const DEEPEST_BRACKETS = 200;
/** The most levels that a syntax tree may have. Each `elif`, each `+` and each `.` of a chain adds one. */
export const DEEPEST_TREE = 1000;
/** How deeply magics may nest, as in `%time %timeit f()`. */
export const DEEPEST_MAGICS = 10;

/** Code that may be sound, and is not read. The message is a clause about it: "nests too deeply". */
export class Unreadable extends Error {}

/** Code that Python would refuse. */
export class PythonSyntaxError extends Error {
  constructor(message: string, /** In the source. */ readonly offset: number) {
    super(message);
  }
}
