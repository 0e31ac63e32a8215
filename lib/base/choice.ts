import { badArgument } from "./error.ts";
import { argument, joinWords, say, type Words } from "./words.ts";

/** The one of `names` that a call gives. Refuses several, and none. */
export function oneOf<Name extends string>(args: Partial<Record<Name, unknown>>, names: readonly Name[]): Name {
  const given = givenOf(args, names);
  if (given[0] !== undefined && given.length === 1) return given[0];
  throw badArgument(
    say`Give exactly one of ${listed(names, ", ")}; found ${given[0] ? listed(given, " and ") : "none"}.`,
  );
}

/** Like {@link oneOf}, where a call may give none. */
export function atMostOneOf<Name extends string>(
  args: Partial<Record<Name, unknown>>,
  names: readonly Name[],
): Name | undefined {
  const given = givenOf(args, names);
  if (given.length <= 1) return given[0];
  throw badArgument(say`Give at most one of ${listed(names, ", ")}; found ${listed(given, " and ")}.`);
}

/** A switch that is off chooses nothing. */
function givenOf<Name extends string>(args: Partial<Record<Name, unknown>>, names: readonly Name[]): Name[] {
  return names.filter((name) => args[name] !== undefined && args[name] !== false);
}

function listed(names: readonly string[], separator: string): Words {
  return joinWords(names.map((name) => argument(name)), separator);
}
