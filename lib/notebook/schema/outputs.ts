import type { Json } from "../../json/value.ts";
import { isJsonMime } from "../outputs/bundle_text.ts";
import { isListOfStrings, isMultiline, readMultiline } from "../model/multiline.ts";
import { convertOutput } from "../model/version3.ts";
import { asString, EXECUTION_COUNT, METADATA, MULTILINE, OBJECT, required, STRING } from "./fields.ts";
import {
  checkField,
  checkFields,
  checkMember,
  checkNoOtherKeys,
  describe,
  type Field,
  type FieldRules,
  shelter,
  type Site,
  type Strays,
} from "./site.ts";

const DISPLAY: FieldRules = { data: required(OBJECT, {}), metadata: METADATA };
const TRACEBACK: Field = {
  wanted: "a list of strings",
  accepts: isListOfStrings,
  convert: (value) =>
    value.kind === "list" ? value.map(asString) : value.isEmpty ? [] : readMultiline(value).split("\n"),
};
const OUTPUT_FIELDS = new Map<string | undefined, FieldRules>([
  ["stream", { name: required(STRING, "stdout"), text: required(MULTILINE, []) }],
  ["display_data", DISPLAY],
  ["execute_result", { ...DISPLAY, execution_count: EXECUTION_COUNT }],
  ["error", { ename: required(STRING, ""), evalue: required(STRING, ""), traceback: required(TRACEBACK, []) }],
]);

const PAYLOAD: Field = { wanted: MULTILINE.wanted, accepts: isMultiline };

/** `undefined` if the output cannot be one. `cellStrays` takes what has no metadata nearer than the cell's. */
export function checkOutput(stored: Json, site: Site, cellStrays: Strays): Json | undefined {
  const declared = stored.get("output_type");
  if (OUTPUT_FIELDS.has(declared?.text)) return checkKnownOutput(stored, site, cellStrays);
  // A later version may have any type, but Jupyter's reader fails on a list or an object.
  if (site.isFuture && declared && !declared.isContainer) return stored;

  const converted = convertOutput(stored);
  const type = converted === stored ? typeByKeys(stored) : converted.get("output_type")!.text;
  const fix = type ? `made it ${type}` : stored.isEmpty ? "removed it" : "moved it into the cell's metadata";
  site.report("error", "unknown_output_type", `is no known kind of output: ${describe(declared ?? stored)}.`, fix);
  if (!type) {
    if (!stored.isEmpty) cellStrays.push(["invalid_output", stored]);
    return undefined;
  }
  if (declared && !declared.isEmpty && converted === stored) cellStrays.push(["invalid_output_type", declared]);
  return checkKnownOutput(converted.with("output_type", type), site, cellStrays);
}

export function checkBundle(bundle: Json, site: Site, strays: Strays): Json {
  if (site.isFuture) return bundle;
  const mimes = [...bundle.members.keys()].filter((mime) => !isJsonMime(mime));
  return mimes.reduce((checked, mime) => checkField(checked, mime, PAYLOAD, site, strays), bundle);
}

function checkKnownOutput(stored: Json, site: Site, cellStrays: Strays): Json {
  const fields = OUTPUT_FIELDS.get(stored.get("output_type")!.text)!;
  const strays = fields.metadata ? [] : cellStrays;
  let output = checkFields(stored, fields, site, strays);
  output = checkNoOtherKeys(output, ["output_type", ...Object.keys(fields)], site, strays);
  if (!fields.metadata) return output;
  output = checkMember(output, "data", site, (data, here) => checkBundle(data, here, strays));
  return output.with("metadata", shelter(output.get("metadata")!, strays));
}

function typeByKeys(output: Json): string | undefined {
  if (output.get("data")) return output.get("execution_count") ? "execute_result" : "display_data";
  if (output.get("ename") || output.get("traceback")) return "error";
  return output.get("text") ? "stream" : undefined;
}
