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
  /** Whether the user has named that folder with `--root`. */
  readonly isProjectNamed: boolean;
  readonly read: ChoicesReader;
}

export interface MergedChoices extends Choices {
  /** What the user would not expect of them. */
  readonly notes: readonly string[];
}

/** Each says the opposite of the other. */
const BACKUP_FLAGS = ["--backup", "--no-backup"];
const NARROWED_PERMISSION = /^(--deny-|--allow-(read|write)=|-[RW]=)/;
const BY_HAND = "Add --print and take what you need, or remove the entry and run setup again.";

/** What is chosen now, together with the earlier choices of a stored command line. */
export function withEarlierChoices(
  now: Choices,
  { commandLine, file, project, isProjectNamed, read }: StoredChoices,
): MergedChoices {
  const earlier = earlierChoices(commandLine, file, read);
  const [usualRoot, ...addedRoots] = now.roots as [string, ...string[]];
  const [firstRoot = usualRoot, ...otherRoots] = earlier.roots;
  const isElsewhere = isAbsolute(firstRoot) && !isInside(project, firstRoot, IS_WINDOWS);
  // A root that is gone is the project's old place, or its place on another machine.
  const isReplaced = isElsewhere && (isProjectNamed || !lstatIfPresent(firstRoot));
  const note = isReplaced
    ? `Its root is now this project, in place of ${firstRoot}.`
    : `Its root is still ${firstRoot}. To have this project in its place, add: --root .`;
  const flags = new Map(earlier.flags);
  if (BACKUP_FLAGS.some((flag) => now.flags.has(flag))) { for (const flag of BACKUP_FLAGS) flags.delete(flag); }
  return {
    roots: [isReplaced ? usualRoot : firstRoot, ...addedRoots.length > 0 ? addedRoots : otherRoots],
    flags: new Map([...flags, ...now.flags]),
    notes: isElsewhere ? [note] : [],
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
