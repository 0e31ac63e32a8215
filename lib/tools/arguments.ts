/** From the untidy arguments that models send to checked ones. */
import { badArgument, NbEditError } from "../base/error.ts";
import { argument, say } from "../base/words.ts";
import { parseKeepingNumbers } from "../json/parse.ts";
import { MAX_DEPTH } from "../json/scan.ts";
import { Json } from "../json/value.ts";
import type { Vocabulary } from "../notebook/pick/words.ts";
import { clip, quote } from "../text/excerpts.ts";
import type { Arguments, Schema, Shape } from "./schema.ts";
import { didYouMean } from "./suggest.ts";
import type { Fields, Manual } from "./tool.ts";

// The server needs it, and may not import json/ itself.
export { parseKeepingNumbers };

/** Gemini CLI adds this argument to every call. */
const IGNORED = "wait_for_previous";
const MOST_FAULTS_NAMED = 25;
const TYPE_NAMES: Record<Schema["type"], string> = {
  object: "an object",
  array: "a list",
  string: "a string",
  integer: "a whole number",
  boolean: "true or false",
};

/** What is wrong with one value. `name` is the way to it, such as `cells[2].source`. */
interface Fault {
  readonly name: string;
  readonly message: string;
}

export function isPlainObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Json);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

export function parseArguments(tool: Manual, shape: Shape, given: unknown, { isCli = false } = {}): Arguments {
  const raw = coerced(given ?? {}, { type: "object" }, "arguments");
  if (!isPlainObject(raw)) throw badArgument(`The arguments must be an object, not ${describeValue(raw)}.`);
  const known = Object.keys(shape).filter((name) => isCli || shape[name]?.offer !== "cli");
  const named = underOwnNames(raw, tool.aliases ?? {});
  const unknown = unknownKeys(named, known, "").map(({ message }) => message);
  if (unknown.length > 0) throw badArgument(`${unknown.join(" ")} ${tool.name} takes: ${known.join(", ")}.`);

  const faults: Fault[] = [];
  const args = checkMembers(named, shape, "", faults);
  if (faults.length > 0) {
    const more = faults.length > MOST_FAULTS_NAMED ? ` And ${faults.length - MOST_FAULTS_NAMED} more.` : "";
    const message = faults.slice(0, MOST_FAULTS_NAMED).map((fault) => fault.message).join(" ") + more;
    // A fault inside one object of a list, such as a new cell, has a code of its own.
    const isInItem = ({ name }: Fault): boolean =>
      shape[name.split("[")[0]!]?.items?.type === "object" && name.includes("[");
    throw faults.every(isInItem) ? new NbEditError("bad_item", message) : badArgument(message);
  }
  if (tool.meansAllCells?.(args)) refuseEmptyPick(tool, shape, named, args);
  for (const [name, { isSought, items }] of Object.entries(shape)) {
    if (!isSought && !items?.isCheckedByTool) checkWritable(args[name], name, 0);
  }
  return args;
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

function unknownKeys(object: Fields, known: readonly string[], prefix: string): Fault[] {
  return Object.keys(object).filter((key) => !known.includes(key)).slice(0, 10).map((key) => ({
    name: prefix + key,
    message: `Unknown argument ${quote(prefix + key)}.${didYouMean(key, known)}`,
  }));
}

function checkMembers(
  object: Fields,
  shape: Shape,
  prefix: string,
  faults: Fault[],
): Fields {
  const members: Fields = {};
  for (const [key, schema] of Object.entries(shape)) {
    const name = prefix + key;
    const value = coerced(object[key], schema, name);
    const isMeant = schema.emptyIsMeant && (schema.items ? Array.isArray(value) : value === "");
    if (isMeant || !isBlank(value)) members[key] = check(value, schema, name, faults);
    else if (!schema.isOptional) {
      faults.push({ name, message: `${name} is missing or empty; it must be ${expectationOf(schema)}.` });
    }
  }
  return members;
}

function check(value: unknown, schema: Schema, name: string, faults: Fault[]): unknown {
  const { items, properties } = schema;
  if (items) {
    return (Array.isArray(value) ? value : [value])
      .map((item, at) => check(coerced(item, items, `${name}[${at}]`), items, `${name}[${at}]`, faults));
  }
  if (!accepts(schema, value)) {
    faults.push({ name, message: `${name} must be ${expectationOf(schema)}, not ${describeValue(value)}.` });
  } else if (properties && !schema.isCheckedByTool) {
    faults.push(...unknownKeys(value as Fields, Object.keys(properties), name + "."));
    return checkMembers(value as Fields, properties, name + ".", faults);
  }
  return value;
}

function accepts({ type, enum: choices, least = -Infinity, takesCount }: Schema, value: unknown): boolean {
  if (type === "string") return typeof value === "string" && (choices?.includes(value) ?? true);
  if (type === "object") return isPlainObject(value);
  if (!Number.isSafeInteger(value)) return type === "boolean" && typeof value === "boolean";
  return type === "integer" ? (value as number) >= least : Boolean(takesCount) && (value as number) >= 0;
}

function expectationOf({ type, enum: choices, least }: Schema): string {
  return choices ? `one of ${choices.join(", ")}` : TYPE_NAMES[type] + (least === undefined ? "" : ` from ${least}`);
}

/** Undoes a wrong type where that has only one reading: JSON in a string, or a number where text is due. */
function coerced(given: unknown, schema: Schema, name: string): unknown {
  const { type, items } = schema;
  if (type === "string") return coercedToText(given, schema);
  // One id or tag where a list is due is text, however much it looks like a number.
  const isJson = typeof given === "string" && (items?.type !== "string" || /^\s*(\[|null$)/.test(given));
  let value = given;
  try {
    if (isJson) value = parseKeepingNumbers(type === "boolean" ? given.toLowerCase() : given);
  } catch (error) {
    // Nesting that is deep enough exhausts the stack.
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    if (/^\s*[[{]/.test(given as string)) {
      throw badArgument(`${name} is not valid JSON: ${clip(error.message, 200)}. Correct it.`);
    }
  }
  return value instanceof Json && !items ? value.toData() : value;
}

function coercedToText(given: unknown, { isSource, picksCells }: Schema): unknown {
  if (given instanceof Json) return given.literal;
  if (typeof given === "number" || typeof given === "boolean") return String(given);
  if (picksCells && typeof given === "string" && given.trim() === "") return "";
  if (!isSource || !Array.isArray(given) || given.length === 0) return given;
  if (!given.every((line) => typeof line === "string")) return given;
  // A source as a list of lines: with their ends, as Jupyter stores them, or without.
  return given.map((line, at) => at === given.length - 1 || line.endsWith("\n") ? line : line + "\n").join("");
}

/** An empty pick is more likely a slip than a wish to touch every cell. */
function refuseEmptyPick({ effect }: Manual, shape: Shape, raw: Fields, args: Fields): void {
  const ways = Object.keys(shape).filter((name) => shape[name]?.picksCells);
  // To a read, blank text is a model's filler. An empty list is still a list that came out empty.
  const isFiller = (name: string): boolean => effect === "reads" && !shape[name]?.items;
  const empty = ways.find((name) => ![undefined, null, "null"].includes(raw[name] as string) && !isFiller(name));
  if (!empty || ways.some((name) => args[name] !== undefined)) return;
  throw badArgument(say`${argument(empty)} is empty.`, "Name the cells or, to mean all cells, leave it out.");
}

function describeValue(value: unknown): string {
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

/** Refuses an index or an id in a call on a folder, where it would mean another cell in each notebook. */
export function refuseNamedCells(shape: Shape, args: object, vocabulary: Vocabulary): void {
  for (const [name, value] of Object.entries(args)) {
    if (!shape[name]?.namesCell?.(value as never, vocabulary)) continue;
    throw badArgument(
      say`${argument(name)} names a particular cell, which a folder's notebooks do not share.`,
      say`Pick cells by kind, as with ${argument("select", "code tag:NAME")}, or give one notebook's path.`,
    );
  }
}
