/** The options of `clean-notebook`, as `setup git --clean` takes them and hands them to the filter. */
import { parseArguments } from "../../tools/arguments.ts";
import { CLEAN_ARGUMENTS, type CleanArguments, cleanNotebook } from "../../tools/catalog/clean.ts";
import type { CommandLine, FlagKinds } from "../argv.ts";
import { flagName } from "../names.ts";
import { flagKindsOf, toolArguments } from "./tool_arguments.ts";

const CLEANING = { ...cleanNotebook, args: CLEAN_ARGUMENTS };

export const CLEAN_FLAGS: FlagKinds = flagKindsOf(CLEANING);

export function cleanArgumentsOf({ flags }: CommandLine): CleanArguments {
  return parseArguments(CLEANING, CLEAN_ARGUMENTS, toolArguments(CLEANING, { flags, positionals: [] }));
}

/** Those of the flags that were given, as words for another command line. */
export function cleanFlagsIn({ flags }: CommandLine): string[] {
  const given = [...flags].filter(([name]) => CLEAN_FLAGS.has(name));
  return given.flatMap(([name, values]) =>
    values.map((value) => value === "true" ? flagName(name) : `${flagName(name)}=${value}`)
  );
}
