/** A notebook of format 4 under another number, such as that of the nbformat package which wrote it. */
import { NbEditError } from "../../base/error.ts";
import { parse } from "../../json/parse.ts";
import { print } from "../../json/print.ts";
import { Notebook } from "../model/notebook.ts";
import { IDS_MINOR, minorVersion, storesIds, versionNumber } from "../model/version.ts";
import { checkRoot } from "../schema/root.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { Site } from "../schema/site.ts";

/** What a notebook of another format would show. A lesser fault is no sign of one. */
const FOREIGN = ["unknown_key", "unknown_cell_type", "unknown_output_type", "wrong_type"];

/** Like `Notebook.open`, but a wrong label is corrected, and added to `fixed`, if all the rest is format 4. */
export function openRelabelled(bytes: Uint8Array, rev: string, fixed: Diagnostic[]): Notebook {
  try {
    return Notebook.open(bytes, rev);
  } catch (error) {
    if (!(error instanceof NbEditError && ["future_version", "unsupported_version"].includes(error.code))) throw error;
    const stored = parse(bytes);
    if (stored.get("cells")?.kind !== "list") throw error;
    let root = stored.with("nbformat", 4);
    // Past 4.5 the rules allow anything, and a minor version of another format means nothing here.
    if (minorVersion(root) > IDS_MINOR) root = root.with("nbformat_minor", storesIds(root) ? IDS_MINOR : IDS_MINOR - 1);

    const label = versionNumber(stored.get("nbformat"));
    const site = new Site(minorVersion(root));
    checkRoot(root, site);
    const foreign = site.problems.find(({ code, at }) => FOREIGN.includes(code) && !at?.startsWith("metadata."));
    if (foreign) {
      const place = foreign.index === undefined ? "" : ` in cell ${foreign.index}`;
      throw new NbEditError(
        error.code,
        `This notebook has format version ${label}, and cannot be relabelled as version 4${place}: ${foreign.message}`,
        { remedy: "Open it with the program that wrote it, and save it as version 4." },
      );
    }
    const message = `The notebook was labelled as format version ${label}, but its content is version 4.`;
    fixed.push({ code: error.code, severity: "error", message, at: "nbformat", fix: "relabelled it" });
    return Notebook.open(print(stored, root, { sortKeys: false }).joined(), rev);
  }
}
