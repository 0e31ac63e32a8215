/** Our sections of a repository's config. Git itself reads and writes the file. */
import { shellCommand } from "../base/shell.ts";
import { DRIVER } from "../git/attribute_rule.ts";
import type { Repository } from "../git/repository.ts";
import { gitFailure, gitText, runGit } from "../git/run.ts";
import { IS_WINDOWS } from "../store/files.ts";
import type { Launch } from "./launch.ts";

/** Where histories cross, git first merges their bases with this driver, whose messages would only mislead. */
const BASE_DRIVER = `${DRIVER}-base`;
const PROCESS = `filter.${DRIVER}.process`;
/** Git ignores this key. It lets a later set-up keep the filter as it is. */
const OPTIONS = `filter.${DRIVER}.options`;
const NO_SUCH_KEY = 1;

/** Values by their full keys, such as `merge.nb-edit.driver`. */
export type GitSettings = ReadonlyMap<string, string>;

/** `filterOptions` is a piece of a command line, or `undefined` for no filter. */
export function settingsFor(launch: Launch, filterOptions: string | undefined): GitSettings {
  // Git runs these with sh, on Windows too.
  const words = [launch.command, ...launch.args];
  const program = shellCommand(IS_WINDOWS ? words.map((word) => word.replaceAll("\\", "/")) : words);
  const merge = `${program.replaceAll("%", "%%")} merge-notebooks %O %A %B`;
  const textconv = `${program} textconv ${filterOptions === undefined ? "" : `--filtered ${filterOptions}`}`;
  const settings = new Map([
    [`diff.${DRIVER}.textconv`, `${textconv.trimEnd()} --`],
    [`merge.${BASE_DRIVER}.driver`, orMergeByLine(`${merge} >/dev/null`)],
    [`merge.${DRIVER}.driver`, orMergeByLine(`${merge} --name=%P >&2`)],
    [`merge.${DRIVER}.name`, "Jupyter notebooks, by cell"],
    [`merge.${DRIVER}.recursive`, BASE_DRIVER],
  ]);
  if (filterOptions === undefined) return settings;
  settings.set(PROCESS, `${program} git-filter ${filterOptions}`.trimEnd());
  // Without this, git stores a notebook with its outputs whenever the filter fails.
  settings.set(`filter.${DRIVER}.required`, "true");
  if (filterOptions !== "") settings.set(OPTIONS, filterOptions);
  return settings;
}

/** The options of the filter that these settings have, if they have one. */
export function filterOptionsIn(settings: GitSettings): string | undefined {
  return settings.has(PROCESS) ? settings.get(OPTIONS) ?? "" : undefined;
}

/**
 * A conflict always changes ours. So a failure that left it as it was is a program that did not start, or died, and
 * git merges by line. The exit code cannot tell: a runtime that misses its script gives 1 too.
 */
function orMergeByLine(command: string): string {
  const hash = "$(git hash-object --no-filters %A)";
  return `ours=${hash}; ${command} || ` +
    `{ test "${hash}" = "$ours" && git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }`;
}

export function readOurSettings(repository: Repository): Promise<GitSettings> {
  return readSettings(repository, ["--local", "--get-regexp", `^(diff|merge|filter)\\.(${DRIVER}|${BASE_DRIVER})\\.`]);
}

/** The commands of every filter, wherever they are configured. */
export function readFilterSettings(repository: Repository): Promise<GitSettings> {
  return readSettings(repository, ["--get-regexp", "^filter\\."]);
}

async function readSettings({ workTree }: Repository, query: readonly string[]): Promise<GitSettings> {
  const result = await runGit(["config", "--null", ...query], { folder: workTree });
  if (result.code !== 0 && result.code !== NO_SUCH_KEY) throw gitFailure(result, workTree);
  const entries = new TextDecoder().decode(result.stdout).split("\0").slice(0, -1);
  return new Map(entries.map((entry) => {
    const [key = "", ...lines] = entry.split("\n");
    return [key, lines.join("\n")];
  }));
}

/** Returns whether anything changed. A key is replaced where it stands, so no moment passes without the filter. */
export async function replaceSettings(repository: Repository, old: GitSettings, wanted: GitSettings): Promise<boolean> {
  const keptSections = new Set([...wanted.keys()].map(sectionOf));
  const changes = [
    ...[...wanted].filter(([key, value]) => old.get(key) !== value).map((setting) => ["--replace-all", ...setting]),
    ...old.has(OPTIONS) && wanted.has(PROCESS) && !wanted.has(OPTIONS) ? [["--unset-all", OPTIONS]] : [],
    ...[...new Set([...old.keys()].map(sectionOf)).difference(keptSections)].map((name) => ["--remove-section", name]),
  ];
  for (const change of changes) await gitText(["config", "--local", ...change], { folder: repository.workTree });
  return changes.length > 0;
}

/** The settings as lines for a config file. */
export function configText(settings: GitSettings): string {
  const lines = [];
  for (const [section, members] of Map.groupBy(settings, ([key]) => sectionOf(key))) {
    const [kind, name] = section.split(".");
    lines.push(`[${kind} "${name}"]`);
    for (const [key, value] of members) {
      lines.push(`\t${key.slice(section.length + 1)} = "${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`);
    }
  }
  return lines.join("\n");
}

function sectionOf(key: string): string {
  return key.slice(0, key.lastIndexOf("."));
}
