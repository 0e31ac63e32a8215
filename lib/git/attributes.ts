/**
 * Asks git which attributes a path would have without our line in `info/attributes`, which outranks all others. Git
 * has no flag for that, so it is given a scratch folder for the files that worktrees share, where that line is missing.
 * @module
 */
import { isAbsolute, join } from "node:path";
import { DRIVER, withoutRule } from "./attribute_rule.ts";
import type { Repository } from "./repository.ts";
import { GitDialogue } from "./run.ts";

/** Git answers with the path, the attribute and its value. */
const FIELDS_PER_ANSWER = 3;

/** The drivers that the user's own rules give a path. */
export interface UsersDrivers {
  /** `false` where a rule turns filters off, as `-filter` and `filter=` do. */
  readonly filter: string | false | undefined;
  readonly merge: string | false | undefined;
}

/** One git process answers for all paths, since starting it takes longer than cleaning a notebook. */
export class UsersAttributes {
  readonly #scratch: string;
  readonly #git: GitDialogue;

  constructor(repository: Repository) {
    this.#scratch = Deno.makeTempDirSync({ prefix: "nb-edit-attributes-" });
    try {
      fillScratch(this.#scratch, repository);
      const ask = ["-c", `include.path=${repository.config}`, "check-attr", "-z", "--stdin", "filter", "merge"];
      this.#git = new GitDialogue(ask, {
        folder: repository.workTree,
        env: {
          GIT_DIR: repository.gitFolder,
          GIT_WORK_TREE: repository.workTree,
          GIT_COMMON_DIR: this.#scratch,
          GIT_OBJECT_DIRECTORY: repository.objects,
        },
      });
    } catch (error) {
      Deno.removeSync(this.#scratch, { recursive: true });
      throw error;
    }
  }

  /** `path` starts at the top of the work tree. */
  async driversOf(path: string): Promise<UsersDrivers> {
    // `git diff --no-index` brings such paths, and no rule of the repository is about them.
    if (isAbsolute(path) || path.startsWith("../")) return { filter: undefined, merge: undefined };
    const [, , filter, , , merge] = await this.#git.ask(path, 2 * FIELDS_PER_ANSWER);
    return { filter: driverIn(filter), merge: driverIn(merge) };
  }

  async close(): Promise<void> {
    await this.#git.close();
    Deno.removeSync(this.#scratch, { recursive: true });
  }
}

function fillScratch(scratch: string, { objectFormat, attributes }: Repository): void {
  for (const folder of ["refs", "info"]) Deno.mkdirSync(join(scratch, folder));
  // Git needs this to read the index, where it finds the .gitattributes that are not checked out.
  const format = objectFormat === "sha256"
    ? "[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n"
    : "";
  Deno.writeTextFileSync(join(scratch, "config"), format);
  try {
    const usersLines = withoutRule(Deno.readFileSync(attributes));
    if (usersLines) Deno.writeFileSync(join(scratch, "info", "attributes"), usersLines);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

function driverIn(value: string | undefined): string | false | undefined {
  if (value === "unset" || value === "") return false;
  return value === "unspecified" || value === "set" || value === DRIVER ? undefined : value;
}
