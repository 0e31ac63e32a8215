/** The types that Jupyter's schema is made of, each with its harmless conversions. */
import { Json } from "../../json/value.ts";
import { splitLines } from "../../text/lines.ts";
import { isMultiline, readMultiline } from "../model/multiline.ts";
import { versionNumber } from "../model/version.ts";
import type { Field } from "./site.ts";

export const STRING: Field = {
  wanted: "a string",
  accepts: (value) => value.kind === "string",
  convert: (value) => value.kind === "number" || value.kind === "boolean" ? value.literal : undefined,
};

export const BOOLEAN: Field = {
  wanted: "true or false",
  accepts: (value) => value.kind === "boolean",
  convert: (value) => {
    const spelling = (value.text ?? value.literal ?? "").toLowerCase();
    return /^(true|1(\.0)?)$/.test(spelling) ? true : /^(false|0(\.0)?)$/.test(spelling) ? false : undefined;
  },
};

export const OBJECT: Field = { wanted: "an object", accepts: (value) => value.kind === "object" };

export const LIST: Field = { wanted: "a list", accepts: (value) => value.kind === "list" };

/** The conversion gives the text that the faulty value already reads as. */
export const MULTILINE: Field = {
  wanted: "a string or a list of strings",
  accepts: isMultiline,
  convert: (value) => value.kind === "list" ? value.map(asString) : splitLines(readMultiline(value)),
};

export const EXECUTION_COUNT: Field = {
  wanted: "null or a whole number from 0",
  accepts: (value) => value.kind === "null" || (value.integer ?? -1) >= 0,
  convert: wholeNumber,
  fallback: () => null,
};

export const METADATA: Field = required(OBJECT, {});

export function required(field: Field, fallback: unknown): Field {
  return { ...field, fallback: () => fallback };
}

export function wholeNumber(value: Json): number | undefined {
  const number = versionNumber(value);
  return Number.isSafeInteger(number) ? number : undefined;
}

/** An item of a list of lines, as the string that it reads as. Null reads as nothing, and is left out. */
export function asString(item: Json): Json | undefined {
  if (item.kind === "null") return undefined;
  return item.kind === "string" ? item : Json.of(JSON.stringify(item.toData()));
}
