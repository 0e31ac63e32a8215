/** `nb-edit setup git`: has one repository diff, merge and perhaps clean its notebooks with nb-edit. */
import type { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { Content } from "../base/content.ts";
import { badArgument, NbEditError } from "../base/error.ts";
import { shellCommand } from "../base/shell.ts";
import { attributeRule, withoutRule, withRule } from "../git/attribute_rule.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { writeAlone } from "../store/change_file.ts";
import { FileChange } from "../store/file_change.ts";
import { lstatIfPresent } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { Reach } from "../store/paths.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";
import { claimsOnNotebooks } from "./git_claims.ts";
import { configText, filterOptionsIn, readOurSettings, replaceSettings, settingsFor } from "./git_config.ts";
import { currentLaunch } from "./launch.ts";

export const GIT_HELP = `Usage: nb-edit setup git [--clean [OPTIONS]] [--remove] [--print]

Has the repository in this folder, or in the first --root, diff and merge notebooks by cell. It writes the
repository's own config and info/attributes, which are not committed, and keeps all else there.

  --clean   Also clean each notebook on git add, with clean-notebook's --keep-outputs, --max-output-size and --drop
  --remove  Take the set-up out again
  --print   Only show the lines

Example:
  nb-edit setup git --clean --max-output-size 2000`;

export interface GitRequest {
  readonly clean: boolean;
  /** The flags for the filter. */
  readonly cleanFlags: readonly string[];
  readonly remove: boolean;
  readonly print: boolean;
  readonly readOnly: boolean;
  /** The first is where to look for the repository; without any, the working directory is. */
  readonly roots: readonly string[];
}

export async function setupGit(request: GitRequest): Promise<{ entry?: string; message: string }> {
  const { clean, cleanFlags, remove, print, readOnly, roots } = request;
  if (remove && (clean || print)) throw badArgument("--remove takes all of the set-up out. Give it alone.");
  const filterOptions = clean ? shellCommand(cleanFlags) : undefined;
  if (print) {
    return {
      entry: configText(settingsFor(currentLaunch(), filterOptions)),
      message: `Put this into git's config, and this line into its attributes: ${attributeRule(clean)}`,
    };
  }
  if (readOnly) throw new NbEditError("read_only", "setup git writes to the repository, which --read-only forbids.");
  try {
    const reach = new Reach(roots);
    const repository = await findRepository(reach.resolve("."));
    // Throws if the repository reaches above the roots.
    reach.resolve(repository.workTree);
    const change = (): Promise<string> => remove ? takeOut(repository) : putIn(repository, filterOptions);
    return { message: await withLock(repository.config, change) };
  } catch (error) {
    throw error instanceof NbEditError ? error : explain(error, "set this repository up");
  }
}

async function putIn(repository: Repository, askedOptions: string | undefined): Promise<string> {
  const old = await readOurSettings(repository);
  const oldOptions = filterOptionsIn(old);
  // Running it again, as after a move of the program, must not let outputs into the next commit.
  const options = askedOptions ?? oldOptions;
  const hasFilter = options !== undefined;
  const { obstacles, exempt } = await claimsOnNotebooks(repository, hasFilter);
  if (obstacles.size > 0) throw refusal(obstacles, oldOptions !== undefined);

  const attributes = new GitFile(repository.attributes);
  // The drivers come before the rule that names them, and go after it.
  const changes = [
    await replaceSettings(repository, old, settingsFor(currentLaunch(), options)),
    await attributes.write(withRule(attributes.bytes, attributeRule(hasFilter))),
  ];
  if (!changes.includes(true)) return `${repository.workTree} is already set up. Nothing was changed.`;
  const told = [`Git now diffs and merges notebooks by cell. Wrote ${repository.config} and ${repository.attributes}.`];
  if (!hasFilter) return told.join("\n");
  told.push(`It also cleans each notebook that you add${options && `, with ${options}`}.`);
  if (oldOptions && oldOptions !== options) told.push(`That replaces the earlier options: ${oldOptions}`);
  if (exempt.length > 0) {
    told.push(`Your attributes turn the filter off for ${exempt.length} of them, such as ${exempt[0]}.`);
  }
  told.push(
    "Your files keep their outputs until git checks them out anew." +
      (options.includes("--no-history") ? "" : " Then nb-edit undo-edit FILE --recover brings them back."),
    "Next: to clean those that are already committed, run: git add --renormalize .",
  );
  return told.join("\n");
}

function refusal(obstacles: ReadonlyMap<string, string>, isFilterOn: boolean): NbEditError {
  const named = [...obstacles].map(([attribute, path]) => `${attribute} (as for ${path})`).join(" and ");
  return new NbEditError(
    "bad_config",
    `Notebooks here already have ${named}, which this set-up would override. Nothing was changed.`,
    {
      remedy: "If you no longer need that, take it out and run this again. " +
        (isFilterOn
          ? "If you do, turn our filter off: nb-edit setup git --remove"
          : "Without --clean, our diff and merge can stand beside a filter that only strips, such as nbstripout."),
    },
  );
}

async function takeOut(repository: Repository): Promise<string> {
  const attributes = new GitFile(repository.attributes);
  const changes = [
    await attributes.write(withoutRule(attributes.bytes)),
    await replaceSettings(repository, await readOurSettings(repository), new Map()),
  ];
  return changes.includes(true)
    ? `Took nb-edit out of ${repository.config} and ${repository.attributes}.`
    : `${repository.workTree} is not set up for nb-edit. Nothing was changed.`;
}

class GitFile {
  readonly #path: string;
  readonly #old: Snapshot | undefined;

  constructor(path: string) {
    this.#path = new Reach([]).resolve(path);
    this.#old = lstatIfPresent(this.#path) && Snapshot.read(this.#path, { toWrite: true });
  }

  get bytes(): Uint8Array | undefined {
    return this.#old?.bytes;
  }

  /** `undefined` removes the file. Returns whether anything changed. */
  async write(bytes: Buffer | undefined): Promise<boolean> {
    const isSame = bytes && this.bytes ? bytes.equals(this.bytes) : bytes === this.bytes;
    if (isSame) return false;
    if (bytes === undefined) Deno.removeSync(this.#path);
    else {
      const content = Content.of(bytes);
      Deno.mkdirSync(dirname(this.#path), { recursive: true });
      await writeAlone(this.#old ? FileChange.replacing(this.#old, content) : FileChange.creating(this.#path, content));
    }
    return true;
  }
}
