import type { Json } from "../../json/value.ts";
import type { Notebook } from "../model/notebook.ts";
import { missingInVersion3 } from "../model/version3.ts";
import { checkLanguage } from "./language.ts";
import { checkRoot } from "../schema/root.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { checkMember, Site } from "../schema/site.ts";

const CONVERTED = "converted it to version 4.5";

/** The problems of a notebook as it is stored, the file's own included, and its root with them mended. */
export function checkStored(notebook: Notebook): { problems: Diagnostic[]; root: Json } {
  const { isBlank, hasBom, isVersion3, root: stored } = notebook.storage;
  const site = new Site(notebook.minor);
  if (isBlank) {
    const complaint = "is an empty file, which Jupyter cannot open. If a save crashed, look for its .bak.";
    site.report("error", "empty_file", complaint, "wrote a notebook without cells");
  }
  if (hasBom) site.report("error", "bom", "starts with a byte order mark, which Jupyter cannot read.", "removed it");
  if (isVersion3) {
    site.report("warning", "old_version", "has format version 3. The first edit converts it to 4.5.", CONVERTED);
    for (const key of missingInVersion3(stored)) site.in(key).report("error", "missing_key", "is missing.", CONVERTED);
  }
  const root = checkMember(checkRoot(notebook.root, site), "metadata", site, checkLanguage);
  // Version 3 has no ids, so none is missing from it.
  return { problems: site.problems.filter(({ code }) => !isVersion3 || code !== "missing_id"), root };
}
