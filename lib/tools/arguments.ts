/** From the untidy arguments that models send to checked ones. */
import type * as z from "zod/mini";
import { parseKeepingNumbers } from "../json/parse.ts";
import { MAX_DEPTH } from "../json/scan.ts";
import { Json } from "../json/value.ts";
import { clip, listSome, quote } from "../notebook/text.ts";
import { NbEditError } from "./error.ts";
import type { Arguments } from "./page.ts";
import { type PortableSchema, portableSchema } from "./portable_schema.ts";
import { didYouMean } from "./suggest.ts";
import type { Fields, Manual } from "./tool.ts";

export { parseKeepingNumbers };

const EMPTY_IS_MEANT = ["source", "new", "summary"];
/** Gemini CLI adds it to every call. */
const IGNORED = "wait_for_previous";
/** Text that is only looked for may hold anything that a file does. */
const NEVER_WRITTEN = ["old", "query"];

export function isPlainObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Json);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

/** `refused` are arguments of the schema that this caller may not use. */
export function parseArguments(
  tool: Manual,
  schema: z.ZodMiniObject,
  given: unknown,
  refused: readonly string[] = [],
): Arguments {
  const shape = portableSchema(schema);
  const raw = tidy(given ?? {}, { type: "object" }, "arguments", []);
  if (!isPlainObject(raw)) throw badArgument(`The arguments must be an object, not ${shown(raw)}.`);
  const known = Object.keys(shape.properties ?? {}).filter((name) => !refused.includes(name));
  const named = underOwnNames(raw, tool.aliases ?? {});
  const unknown = unknownKeys(named, known, "");
  if (unknown.length > 0) throw badArgument(`${unknown.join(" ")} ${tool.name} takes: ${known.join(", ")}.`);

  const itemFaults: string[] = [];
  const args = tidyMembers(named, shape, "", itemFaults, tool.emptyIsMeant);
  refuseEmptySelection(tool, named, args);
  const result = schema.safeParse(args, { reportInput: true });
  const issues = result.error?.issues ?? [];
  const faults = [...itemFaults, ...issues.map((issue) => describeIssue(issue, shape))];
  if (faults.length > 0) {
    const message = faults.slice(0, 25).join(" ") + (faults.length > 25 ? ` And ${faults.length - 25} more.` : "");
    throw issues.some(({ path }) => path.length < 2) ? badArgument(message) : new NbEditError("bad_item", message);
  }
  for (const name in args) if (name !== "edits" && !NEVER_WRITTEN.includes(name)) checkWritable(args[name], name, 0);
  return result.data!;
}

function badArgument(message: string): NbEditError {
  return new NbEditError("bad_argument", message);
}

function underOwnNames(raw: Fields, aliases: Readonly<Record<string, string>>): Fields {
  const named = new Map(Object.entries(raw));
  named.delete(IGNORED);
  for (const [alias, name] of Object.entries(aliases)) {
    const [value, other] = [named.get(alias), named.get(name)];
    named.delete(alias);
    if (isBlank(value)) continue;
    if (!isBlank(other) && other !== value) throw badArgument(`${alias} and ${name} mean the same. Give only one.`);
    named.set(name, value);
  }
  return Object.fromEntries(named);
}

function unknownKeys(object: Fields, known: readonly string[], prefix: string): string[] {
  return Object.keys(object).filter((key) => !known.includes(key)).slice(0, 10)
    .map((key) => `Unknown argument ${quote(prefix + key)}.${didYouMean(key, known)}`);
}

function tidyMembers(
  object: Fields,
  { properties = {} }: PortableSchema,
  prefix: string,
  faults: string[],
  emptyIsMeant: readonly string[] = [],
): Fields {
  const members: Fields = {};
  for (const [name, schema] of Object.entries(properties)) {
    const given = object[name];
    if (given === undefined || given === null) continue;
    if (given === "" && EMPTY_IS_MEANT.includes(name)) members[name] = given;
    else {
      const value = isBlank(given) ? given : tidy(given, schema, prefix + name, faults);
      if (!isBlank(value) || (Array.isArray(value) && emptyIsMeant.includes(name))) members[name] = value;
    }
  }
  return members;
}

/** Converts what has only one reading, and leaves the rest for the schema to refuse. */
function tidy(given: unknown, schema: PortableSchema, name: string, faults: string[]): unknown {
  if (schema.type === "string") return tidyString(given, name);
  const value = typeof given === "string" ? decodeJson(given, schema, name) : given;
  if (schema.type === "array") {
    if (value === null) return value;
    const items: unknown[] = Array.isArray(value) ? value : [value];
    return items.map((item, at) => tidy(item, schema.items!, `${name}[${at}]`, faults));
  }
  if (schema.type !== "object") return value instanceof Json ? value.toData() : value;
  if (!schema.properties || !isPlainObject(value)) return value;
  faults.push(...unknownKeys(value, Object.keys(schema.properties), name + "."));
  return tidyMembers(value, schema, name + ".", faults);
}

function tidyString(given: unknown, name: string): unknown {
  if (given instanceof Json) return given.literal;
  if (typeof given === "number" || typeof given === "boolean") return String(given);
  if (!name.endsWith("source") || !Array.isArray(given) || !given.every((line) => typeof line === "string")) {
    return given;
  }
  // A source as a list of lines: with their ends, as Jupyter stores them, or without.
  return given.map((line: string, at) => at === given.length - 1 || line.endsWith("\n") ? line : line + "\n").join("");
}

function decodeJson(text: string, { type, items }: PortableSchema, name: string): unknown {
  // One id or tag where a list is due is text, however much it looks like a number.
  if (items?.type === "string" && !/^\s*(\[|null$)/.test(text)) return text;
  try {
    return parseKeepingNumbers(type === "boolean" ? text.toLowerCase() : text);
  } catch (error) {
    if (!/^\s*[[{]/.test(text)) return text;
    throw badArgument(`${name} is not valid JSON: ${clip((error as Error).message, 200)}. Correct it.`);
  }
}

/** An empty pick is more likely a slip than a wish to touch every cell. */
function refuseEmptySelection({ allCellsUnless = [] }: Manual, raw: Fields, args: Fields): void {
  const empty = allCellsUnless.find((name) => ![undefined, null, "null"].includes(raw[name] as string));
  if (!empty || allCellsUnless.some((name) => args[name] !== undefined)) return;
  throw badArgument(`${empty} is empty. Name the cells or, to mean all cells, leave it out.`);
}

function describeIssue(issue: z.core.$ZodIssue, root: PortableSchema): string {
  const name = issue.path.map((step) => typeof step === "number" ? `[${step}]` : `.${String(step)}`).join("").slice(1);
  const schema = issue.path.reduce<PortableSchema | undefined>(
    (outer, step) => typeof step === "number" ? outer?.items : outer?.properties?.[String(step)],
    root,
  );
  const wanted = schema?.enum
    ? `one of ${listSome(schema.enum)}`
    : issue.code === "too_small"
    ? `at least ${issue.minimum}`
    : { object: "an object", array: "a list", string: "a string", integer: "a whole number", boolean: "true or false" }[
      schema?.type ?? "object"
    ];
  return issue.input === undefined
    ? `${name} is missing or empty; it must be ${wanted}.`
    : `${name} must be ${wanted}, not ${shown(issue.input)}.`;
}

function shown(value: unknown): string {
  if (typeof value === "string") return quote(value, 40);
  return Array.isArray(value) ? "a list" : typeof value === "object" && value ? "an object" : String(value);
}

function checkWritable(value: unknown, name: string, depth: number): void {
  if (typeof value === "string" && !value.isWellFormed()) {
    throw new NbEditError(
      "lone_surrogate",
      `${name} holds half of a character (a lone surrogate), which Jupyter cannot save. Send whole characters.`,
    );
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw badArgument(`${name} holds a number that is too large for JSON readers. Send it as a string.`);
  }
  if (typeof value !== "object" || value === null || value instanceof Json) return;
  if (depth >= MAX_DEPTH) {
    throw new NbEditError("too_deep", `${name} is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`);
  }
  for (const [key, inner] of Object.entries(value)) {
    checkWritable(key, name, depth);
    checkWritable(inner, name, depth + 1);
  }
}
