/** `nb-edit setup git`: has one repository diff, merge and perhaps clean its notebooks with nb-edit. */
import type { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { Content } from "../base/content.ts";
import { badArgument, NbEditError } from "../base/error.ts";
import { createFile, replaceFile } from "../store/commit.ts";
import { lstatIfPresent } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { Reach } from "../store/paths.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";
import { claimsOnNotebooks } from "./git_attributes.ts";
import { findRepository, type Repository } from "./git_repository.ts";
import {
  attributeRule,
  attributesWith,
  configWith,
  type GitChoices,
  hasOurFilter,
  isOurAttribute,
} from "./git_text.ts";
import { currentLaunch } from "./launch.ts";

export const GIT_HELP = `Usage: nb-edit setup git [--clean] [--remove] [--print]

Has the repository in this folder, or in the first --root, diff and merge notebooks by cell. It writes the
repository's own config and info/attributes, which are not committed, and keeps all else there.

  --clean   Also clean each notebook on git add. A checkout then loses its outputs.
  --remove  Take the set-up out again
  --print   Only show the lines

Example:
  nb-edit setup git --clean`;

export interface GitRequest {
  readonly clean: boolean;
  readonly remove: boolean;
  readonly print: boolean;
  readonly readOnly: boolean;
  /** The first is where to look for the repository; without any, the working directory is. */
  readonly roots: readonly string[];
}

export async function setupGit(request: GitRequest): Promise<{ entry?: string; message: string }> {
  const { clean, remove, print, readOnly, roots } = request;
  if (remove && (clean || print)) throw badArgument("--remove takes all of the set-up out. Give it alone.");
  if (print) return printed({ launch: currentLaunch(), hasFilter: clean });
  if (readOnly) throw new NbEditError("read_only", "setup git writes to the repository, which --read-only forbids.");
  try {
    const reach = new Reach(roots);
    const repository = findRepository(reach.resolve("."));
    // Throws if the repository reaches above the roots.
    reach.resolve(repository.workTree);
    const message = await withLock(repository.config, () => remove ? takeOut(repository) : putIn(repository, clean));
    return { message };
  } catch (error) {
    throw error instanceof NbEditError ? error : explain(error, "set this repository up");
  }
}

function printed(choices: GitChoices): { entry: string; message: string } {
  return {
    entry: configWith(undefined, choices).toString().trimEnd(),
    message: `Put this into git's config, and this line into its attributes: ${attributeRule(choices)}`,
  };
}

async function putIn(repository: Repository, clean: boolean): Promise<string> {
  const [config, attributes] = [new GitFile(repository.config), new GitFile(repository.attributes)];
  // Running it again, as after a move of the program, must not let outputs into the next commit.
  const hasFilter = clean || hasOurFilter(config.bytes);
  const ownText = attributesWith(attributes.bytes, undefined)?.toString() ?? "";
  const claims = claimsOnNotebooks(repository, { ownText, hasFilter })
    .filter(({ attribute }) => !isOurAttribute(attribute));
  if (claims.length > 0) {
    throw new NbEditError(
      "bad_config",
      `Notebooks here already have ${
        claims.map(({ attribute, file }) => `${attribute} (in ${file})`).join(" and ")
      }, ` +
        "which this set-up would override. Nothing was changed.",
      { remedy: "If you no longer need that, take it out and run this again." },
    );
  }
  const choices = { launch: currentLaunch(), hasFilter };
  // The drivers come before the rule that names them, and go after it.
  const changes = [
    await config.write(configWith(config.bytes, choices)),
    await attributes.write(attributesWith(attributes.bytes, choices)),
  ];
  if (!changes.includes(true)) return `${repository.workTree} is already set up. Nothing was changed.`;
  return [
    `Git now diffs and merges notebooks by cell. Wrote ${repository.config} and ${repository.attributes}.`,
    ...choices.hasFilter
      ? [
        "It also cleans each notebook that you add. Your files keep their outputs, until git checks them out anew.",
        "Next: to clean those that are already committed, run: git add --renormalize .",
      ]
      : [],
  ].join("\n");
}

async function takeOut(repository: Repository): Promise<string> {
  const [config, attributes] = [new GitFile(repository.config), new GitFile(repository.attributes)];
  const changes = [
    await attributes.write(attributesWith(attributes.bytes, undefined)),
    await config.write(config.bytes && configWith(config.bytes, undefined)),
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
      await (this.#old ? replaceFile(this.#old, content, { backup: false }) : createFile(this.#path, content));
    }
    return true;
  }
}
