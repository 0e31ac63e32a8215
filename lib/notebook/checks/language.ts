/** A kernel writes `language_info` when it runs, so a change of kernel leaves the old one behind until then. */
import { say, toolCall } from "../../base/words.ts";
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { knownLanguage } from "../model/language.ts";
import type { Site } from "../schema/site.ts";
import type { CheckedWrite } from "./rule.ts";

/** How `language_info` contradicts the kernel, continuing a sentence that starts with its name. */
function languageConflict(metadata: Json | undefined): string | undefined {
  const kernelspec = metadata?.get("kernelspec");
  const recorded = metadata?.get("language_info")?.get("name")?.text ?? "";
  const kernel = kernelspec?.get("name")?.text ?? "";
  // One Spark kernel serves several languages, and `language_info` tells which.
  if (!knownLanguage(recorded) || kernel.includes("spark")) return undefined;
  // Jupyter starts a kernel by its name, and a merge patch that gives a new one may leave the old `language`.
  const actual = [kernel, kernelspec?.get("language")?.text].find(knownLanguage);
  // Sage's kernel records Python.
  if (!actual || [knownLanguage(recorded), "sage"].includes(knownLanguage(actual))) return undefined;
  return `says ${quote(recorded, 40)}, but the kernel is now ${quote(actual, 40)}, which runs another language.`;
}

export function checkLanguage(metadata: Json, site: Site): Json {
  const conflict = languageConflict(metadata);
  if (!conflict) return metadata;
  const complaint = `${conflict} Editors and converters will take the code for the wrong language.`;
  site.in("language_info").report("warning", "language_mismatch", complaint, "removed it; the kernel writes it anew");
  return metadata.without("language_info");
}

export function newLanguageConflict({ before, after }: CheckedWrite): Diagnostic[] {
  const conflict = languageConflict(after.metadata);
  if (!conflict || conflict === languageConflict(before.metadata)) return [];
  const remedy = say`${toolCall("repair_notebook")} drops the stale entry.`;
  return [{ code: "language_mismatch", severity: "warning", message: `metadata.language_info ${conflict}`, remedy }];
}
