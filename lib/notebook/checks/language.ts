/** A kernel writes `language_info` when it runs, so a change of kernel leaves the old one behind until then. */
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import type { Site } from "./site.ts";

/**
 * Each language, by its names and those of its kernels. Kernels and their `language_info` often disagree harmlessly
 * (Sage says Python), so only two names that are both here can contradict each other.
 */
const LANGUAGES: Readonly<Record<string, RegExp>> = {
  python: /^(i|x)?python[\d.]*$/,
  r: /^(i|x)?r$/,
  julia: /^julia\b/,
  javascript: /^(javascript|typescript|deno|tslab|jslab)$/,
  dotnet: /^([cf]#|[cf]sharp|powershell|polyglot-notebook|\.net-.*)$/,
  c: /^(c|(c\+\+|x?cpp)\d*)$/,
  shell: /^(ba|z)?sh$/,
  matlab: /^(matlab|octave)$/,
  go: /^(go|gophernotes|gonb)$/,
  sql: /^sql(ite)?$/,
  ...Object.fromEntries(
    "java kotlin scala groovy clojure rust ruby perl php lua haskell ocaml elixir swift fortran sas stata".split(" ")
      .map((name) => [name, new RegExp(`^${name}$`)]),
  ),
};

/** How `language_info` contradicts the kernel, continuing a sentence that starts with its name. */
export function languageConflict(metadata: Json | undefined): string | undefined {
  const kernelspec = metadata?.get("kernelspec");
  const recorded = metadata?.get("language_info")?.get("name")?.text ?? "";
  const kernel = kernelspec?.get("name")?.text ?? "";
  // One Spark kernel serves several languages, and `language_info` tells which.
  if (!languageNamed(recorded) || kernel.includes("spark")) return undefined;
  // Jupyter starts a kernel by its name, and a merge patch that gives a new one may leave the old `language`.
  const actual = [kernel, kernelspec?.get("language")?.text ?? ""].find(languageNamed);
  if (!actual || languageNamed(actual) === languageNamed(recorded)) return undefined;
  return `says ${quote(recorded, 40)}, but the kernel is now ${quote(actual, 40)}, which runs another language.`;
}

/** The language of the notebook's code, in lower case, if it is a known one. */
export function languageOf(metadata: Json | undefined): string | undefined {
  const kernelspec = metadata?.get("kernelspec");
  const names = [kernelspec?.get("name"), kernelspec?.get("language"), metadata?.get("language_info")?.get("name")];
  return names.map((name) => languageNamed(name?.text ?? "")).find(Boolean);
}

export function checkLanguage(metadata: Json, site: Site): Json {
  const conflict = languageConflict(metadata);
  if (!conflict) return metadata;
  const complaint = `${conflict} Editors and converters will take the code for the wrong language.`;
  site.in("language_info").report("warning", "language_mismatch", complaint, "removed it; the kernel writes it anew");
  return metadata.without("language_info");
}

function languageNamed(name: string): string | undefined {
  return Object.entries(LANGUAGES).find(([, names]) => names.test(name.toLowerCase()))?.[0];
}
