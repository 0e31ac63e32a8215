import type { CommandLine, FlagKinds } from "../argv.ts";

export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;

/** What can follow `nb-edit`. The global flags, `--help` and `--version` among them, hold for each. */
export interface Command {
  readonly name: string;
  /** How it is called, in one line. */
  readonly usage: string;
  /** Its line in the general help. A command without one is for programs, and is never suggested. */
  readonly summary?: string;
  /** Its own flags, with underscores in their names. */
  readonly flags?: FlagKinds;
  /** Other names for those flags. */
  readonly aliases?: ReadonlyMap<string, string>;
  /** What `--help` prints. Without it, that is the general help. */
  readonly help?: (words: CommandLine) => string;
  /** Returns the exit code, or nothing for 0. */
  readonly run: (words: CommandLine) => Promise<number | void> | void;
}
