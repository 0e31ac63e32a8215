/**
 * Our lines in a repository's config and attributes. They go at the end, and taking them out gives the text as it was,
 * also one without a final newline. Git takes any encoding, so the user's lines stay bytes.
 * @module
 */
import { Buffer } from "node:buffer";
import { shellCommand } from "../base/shell.ts";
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
export function configWith(config: Uint8Array | string | undefined, choices: GitChoices | undefined): Buffer {
  const kept = [];
  let isOurs = false;
  for (const line of linesOf(config)) {
    const text = line.toString();
    if (/^\s*\[/.test(text)) isOurs = OUR_SECTION.test(text);
    if (!isOurs || /^\s*([#;]|$)/.test(text)) kept.push(line);
  }
  return joined(kept, choices ? sections(choices) : []);
}

/** `undefined` stands for no file, on the way in and out. */
export function attributesWith(file: Uint8Array | undefined, choices: GitChoices | undefined): Buffer | undefined {
  const kept = linesOf(file ?? Buffer.from(`${MADE_BY_US}\n`)).filter((line) => !OUR_RULE.test(line.toString()));
  if (choices) return joined(kept, [attributeRule(choices)]);
  const rest = kept.filter((line) => line.toString().trim() !== MADE_BY_US);
  const wasOnlyOurs = rest.length < kept.length && rest.every((line) => line.length === 0);
  return wasOnlyOurs ? undefined : joined(rest, []);
}

export function attributeRule({ hasFilter }: GitChoices): string {
  const attributes = ["diff", "merge", ...hasFilter ? ["filter"] : []];
  return `*.ipynb ${attributes.map((name) => `${name}=${DRIVER}`).join(" ")}`;
}

export function hasOurFilter(config: Uint8Array | undefined): boolean {
  return linesOf(config).some((line) => OUR_SECTION.exec(line.toString())?.[1] === "filter");
}

export function isOurAttribute(attribute: string): boolean {
  return attribute.endsWith(`=${DRIVER}`);
}

/** Without their newlines. The last is empty if the file ends with one. */
function linesOf(file: Uint8Array | string = ""): Buffer[] {
  const bytes = Buffer.from(file);
  const lines = [];
  let start = 0;
  for (let end = bytes.indexOf("\n"); end >= 0; end = bytes.indexOf("\n", start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...lines, bytes.subarray(start)];
}

function joined(kept: readonly Buffer[], added: readonly string[]): Buffer {
  const isEnded = !kept.at(-1)?.length;
  const ours = added.map((line) => isEnded ? `${line}\n` : `\n${line}`).join("");
  const theirs = kept.flatMap((line, at) => at === 0 ? [line] : [Buffer.from("\n"), line]);
  return Buffer.concat([...theirs, Buffer.from(ours)]);
}

function sections({ launch, hasFilter }: GitChoices): string[] {
  // Git runs these with sh, on Windows too.
  const words = [launch.command, ...launch.args];
  const program = shellCommand(IS_WINDOWS ? words.map((word) => word.replaceAll("\\", "/")) : words);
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

function configValue(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
