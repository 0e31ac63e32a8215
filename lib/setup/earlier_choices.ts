/** Running setup again lifts no restriction that the user has put on the program. */
import { isAbsolute } from "node:path";
import { asRefusal } from "../base/error.ts";
import { spell } from "../base/words.ts";
import { IS_WINDOWS, lstatIfPresent } from "../store/files.ts";
import { isInside } from "../store/paths.ts";
import type { Choices } from "./entry.ts";
import { unusable } from "./project_file.ts";

/** Reads a stored command line with the program's own parser, so that every spelling of a flag counts. */
export type ChoicesReader = (commandLine: readonly string[]) => Choices;

interface StoredChoices {
  readonly commandLine: readonly string[];
  /** Where that is stored. */
  readonly file: string;
  /** The project's folder. */
  readonly project: string;
  readonly read: ChoicesReader;
}

const NARROWED_PERMISSION = /^(--deny-|--allow-(read|write)=|-[RW]=)/;
const BY_HAND = "Add --print and take what you need, or remove the entry and run setup again.";

/** What is chosen now, together with the earlier choices of a stored command line. */
export function withEarlierChoices(
  now: Choices,
  { commandLine, file, project, read }: StoredChoices,
): Choices {
  const earlier = earlierChoices(commandLine, file, read);
  const [usualRoot, ...addedRoots] = now.roots as [string, ...string[]];
  const [firstRoot = usualRoot, ...otherRoots] = earlier.roots;
  return {
    roots: [hasMoved(firstRoot, project) ? usualRoot : firstRoot, ...addedRoots.length > 0 ? addedRoots : otherRoots],
    flags: new Map([...earlier.flags, ...now.flags]),
  };
}

function earlierChoices(commandLine: readonly string[], file: string, read: ChoicesReader): Choices {
  const narrowed = commandLine.find((word) => NARROWED_PERMISSION.test(word));
  if (narrowed) throw unusable(file, `its entry has ${narrowed}, which setup would lift`, BY_HAND);
  try {
    return read(commandLine);
  } catch (error) {
    const finding = spell(asRefusal(error).finding).replace(/\.$/, "");
    throw unusable(file, `setup cannot tell what its entry forbids: ${finding}`, BY_HAND);
  }
}

/** A root that is gone, and was not within the project, is the project's old place or its place on another machine. */
function hasMoved(root: string, project: string): boolean {
  return isAbsolute(root) && !isInside(project, root, IS_WINDOWS) && !lstatIfPresent(root);
}
