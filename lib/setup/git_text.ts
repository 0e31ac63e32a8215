/**
 * Our lines in a repository's config and attributes. They go at the end, and taking them out gives the text as it was,
 * also one without a final newline.
 * @module
 */
import { IS_WINDOWS } from "../store/files.ts";
import type { Launch } from "./launch.ts";

const DRIVER = "nb-edit";
const OUR_SECTION = new RegExp(`^\\s*\\[(diff|merge|filter) "${DRIVER}"\\]\\s*$`);
const OUR_RULE = new RegExp(`^\\*\\.ipynb( (diff|merge|filter)=${DRIVER})+\\s*$`);
const MADE_BY_US = "# Made by nb-edit setup git.";

export interface GitChoices {
  readonly launch: Launch;
  readonly hasFilter: boolean;
}

/** `choices` is `undefined` to take our sections out. */
export function configWith(text: string, choices: GitChoices | undefined): string {
  let isOurs = false;
  const kept = text.split("\n").filter((line) => {
    if (/^\s*\[/.test(line)) isOurs = OUR_SECTION.test(line);
    return !isOurs || /^\s*([#;]|$)/.test(line);
  });
  return appended(kept.join("\n"), choices ? sections(choices) : []);
}

/** `undefined` stands for no file, on the way in and out. */
export function attributesWith(text: string | undefined, choices: GitChoices | undefined): string | undefined {
  const lines = text?.split("\n") ?? [MADE_BY_US, ""];
  const kept = lines.filter((line) => !OUR_RULE.test(line));
  if (!choices) {
    const rest = kept.filter((line) => line.trim() !== MADE_BY_US);
    return rest.length < kept.length && rest.join("") === "" ? undefined : rest.join("\n");
  }
  const attributes = ["diff", "merge", ...choices.hasFilter ? ["filter"] : []];
  return appended(kept.join("\n"), [`*.ipynb ${attributes.map((name) => `${name}=${DRIVER}`).join(" ")}`]);
}

export function hasOurFilter(config: string): boolean {
  return config.split("\n").some((line) => OUR_SECTION.exec(line)?.[1] === "filter");
}

export function isOurAttribute(attribute: string): boolean {
  return attribute.endsWith(`=${DRIVER}`);
}

function appended(text: string, lines: readonly string[]): string {
  const isEnded = text === "" || text.endsWith("\n");
  return text + lines.map((line) => isEnded ? `${line}\n` : `\n${line}`).join("");
}

function sections({ launch, hasFilter }: GitChoices): string[] {
  // Git runs these with sh, on Windows too.
  const program = [launch.command, ...launch.args].map(shellWord).join(" ");
  const section = (name: string, values: Record<string, string>): string[] => [
    `[${name} "${DRIVER}"]`,
    ...Object.entries(values).map(([key, value]) => `\t${key} = ${configValue(value)}`),
  ];
  return [
    ...section("diff", { textconv: `${program} textconv` }),
    ...section("merge", { name: "Jupyter notebooks, by cell", driver: mergeCommand(program) }),
    ...hasFilter ? section("filter", { process: `${program} git-filter` }) : [],
  ];
}

/**
 * A conflict always changes ours. So a failure that left it as it was is a program that did not start, or died, and
 * git merges by line. The exit code cannot tell: a runtime that misses its script gives 1 too.
 */
function mergeCommand(program: string): string {
  const hash = "$(git hash-object --no-filters %A)";
  return `ours=${hash}; ${program.replaceAll("%", "%%")} merge-notebooks %O %A %B >&2 || ` +
    `{ test "${hash}" = "$ours" && git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }`;
}

function shellWord(word: string): string {
  const spelt = IS_WINDOWS ? word.replaceAll("\\", "/") : word;
  return /^[\w/.,:=@+-]+$/.test(spelt) ? spelt : `'${spelt.replaceAll("'", "'\\''")}'`;
}

function configValue(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
