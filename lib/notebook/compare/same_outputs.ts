import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import { isJsonMime } from "../outputs/bundle_text.ts";

/** Whether the two cells show the same, whatever their execution counts. */
export function haveSameOutputs(a: Cell, b: Cell): boolean {
  const [mine, theirs] = [a.outputs, b.outputs];
  return mine.length === theirs.length && mine.every((output, at) => isSameOutput(output, theirs[at]!));
}

export function isSameOutput(a: Json, b: Json): boolean {
  return a.equals(b) || content(a).equals(content(b));
}

/** Writers differ in where they cut a text into lines, which is no difference in content. */
function content(output: Json): Json {
  if (output.get("text")) return output.with("text", readMultiline(output.get("text")));
  const data = output.get("data");
  if (data?.kind !== "object") return output;
  const mimes = [...data.members].filter(([mime]) => !isJsonMime(mime));
  const joined = mimes.reduce((all, [mime, value]) => all.with(mime, readMultiline(value)), data);
  return output.with("data", joined).without("execution_count");
}

/** Whether the two have the same outputs and the same execution count. */
export function haveSameRun(a: Cell, b: Cell): boolean {
  return a.executionCount === b.executionCount && haveSameOutputs(a, b);
}
