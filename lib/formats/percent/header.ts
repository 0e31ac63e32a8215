/**
 * The top of a script: a shebang, an encoding, and YAML between two `# ---` lines. The YAML's `jupyter` section is the
 * notebook's metadata, and the rest is its front matter, a raw first cell.
 * @module
 */
import { NbEditError } from "../../base/error.ts";
import { areEqual } from "../../json/members.ts";
import { Json } from "../../json/value.ts";
import { clip } from "../../text/excerpts.ts";
import { isBlank, sourceLines } from "../lines.ts";
import type { PlainCell } from "../plain_cell.ts";
import type { Style } from "./style.ts";
import { withYaml } from "../jupytext/yaml.ts";

const FENCE = "---";
const IS_FENCE = /^---\s*$/;
const ENCODING = /coding[:=][ \t]*[-\w.]/;

/** These options match PyYAML, so that jupytext reads `yes` and `1.10` as the strings that they are. */
const YAML_LAYOUT = { indentSeq: false, singleQuote: true, lineWidth: 0 } as const;
const YAML_SCHEMA = { compat: "yaml-1.1", uniqueKeys: false, logLevel: "error" } as const;

/** Positions of lines. */
export interface Header {
  /** After the shebang and the encoding. */
  readonly start: number;
  /** After the second fence, or `start` if there is no YAML. */
  readonly end: number;
  /** After the blank line that follows the YAML. */
  readonly bodyStart: number;
  readonly frontMatter: readonly number[];
  readonly jupyter: readonly number[];
}

/** A value that is to be set, or with `undefined` removed. */
export interface HeaderChange {
  readonly path: readonly string[];
  readonly old: Json | undefined;
  readonly value: Json | undefined;
}

export function findHeader(lines: readonly string[], style: Style): Header {
  let start = Number(lines[0]?.startsWith("#!") ?? false);
  const next = lines[start] ?? "";
  if (next.trimStart().startsWith(style.comment) && !style.isMarker(next) && ENCODING.test(next)) start++;
  const [frontMatter, jupyter]: [number[], number[]] = [[], []];
  let section: number[] | undefined;
  for (let at = start; lines[at]?.startsWith(style.comment); at++) {
    const line = style.uncommented(lines[at]!);
    if (IS_FENCE.test(line)) {
      if (section) {
        return { start, end: at + 1, bodyStart: at + 1 + Number(isBlank(lines[at + 1])), frontMatter, jupyter };
      }
      section = frontMatter;
    } else if (section) {
      if (/^\S/.test(line)) section = /^jupyter\s*:\s*$/.test(line) ? jupyter : frontMatter;
      section.push(at);
    } else if (!isBlank(line)) break;
  }
  return { start, end: start, bodyStart: start, frontMatter: [], jupyter: [] };
}

/** The lines between the fences, if this first cell belongs in the header. */
export function frontMatterOf(cell: PlainCell | undefined, style: Style): string[] | undefined {
  if (cell?.type !== "raw" || !style.flag("root_level_metadata_as_raw_cell", true)) return undefined;
  const lines = sourceLines(cell.source.trim());
  const inside = lines.slice(1, -1);
  const isFenced = lines.length >= 2 && IS_FENCE.test(lines[0]!) && IS_FENCE.test(lines.at(-1)!);
  // A further fence would end the header early, and make a new cell of the rest.
  return isFenced && !inside.some((line) => IS_FENCE.test(line)) ? inside : undefined;
}

export function frontMatterCell(lines: readonly string[]): PlainCell {
  return { type: "raw", source: [FENCE, ...lines, FENCE].join("\n"), metadata: new Map() };
}

/** A header's lines as the script has them: between two fences, and as comments. */
export function fencedHeader(yaml: readonly string[], style: Style): string[] {
  return [FENCE, ...yaml, FENCE].map((line) => style.commented(line));
}

/** The metadata in the uncommented lines of a `jupyter` section. */
export async function parseSection(lines: readonly string[]): Promise<Json | undefined> {
  if (lines.length === 0) return undefined;
  try {
    return Json.of(await withYaml(({ parse }) => parse(lines.join("\n"), YAML_SCHEMA))).get("jupyter");
  } catch (error) {
    const cause = clip((error as Error).message.replace(/ at line \d+[^]*/, ""), 120);
    throw new NbEditError("syntax_error", `The script's header is not valid YAML: ${cause}.`, {
      remedy: "Mend it in a text editor.",
    });
  }
}

export async function printSection(metadata: Json): Promise<string[]> {
  if (metadata.isEmpty) return [];
  const options = { ...YAML_SCHEMA, ...YAML_LAYOUT, sortMapEntries: true };
  const yaml = await withYaml(({ stringify }) => stringify({ jupyter: metadata.toData() }, options));
  return sourceLines(yaml).slice(0, -1);
}

/** The section as the library spells it, before and after the changes. It keeps comments and the order of keys. */
export async function changeSection(
  lines: readonly string[],
  changes: readonly HeaderChange[],
): Promise<{ old: string[]; wanted: string[] }> {
  const [document, isMap] = await withYaml((yaml) =>
    [yaml.parseDocument(lines.join("\n"), YAML_SCHEMA), yaml.isMap] as const
  );
  const print = (): string[] => sourceLines(document.toString(YAML_LAYOUT)).slice(0, -1);
  const old = print();
  for (const { path, value } of changes) {
    const keys = ["jupyter", ...path];
    for (let depth = 1; value && depth < keys.length; depth++) {
      if (!isMap(document.getIn(keys.slice(0, depth)))) document.setIn(keys.slice(0, depth), document.createNode({}));
    }
    if (value) document.setIn(keys, value.isContainer ? document.createNode(value.toData()) : value.toData());
    else if (document.hasIn(keys)) document.deleteIn(keys);
  }
  return { old, wanted: print() };
}

/** What makes `wanted` of `old`, as deep inside objects as both have them. */
export function metadataChanges(
  old: Json | undefined,
  wanted: Json | undefined,
  path: string[] = [],
): HeaderChange[] {
  if (old?.kind !== "object" || wanted?.kind !== "object") {
    return areEqual(old, wanted) ? [] : [{ path, old, value: wanted }];
  }
  const [before, after] = [old.members, wanted.members];
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].flatMap((key) => metadataChanges(before.get(key), after.get(key), [...path, key]));
}
