/** A script as the start of a new notebook. */
import { extname } from "node:path";
import { asRefusal } from "../../base/error.ts";
import { Json } from "../../json/value.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import { isCellType } from "../../notebook/model/cell.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { cellsOfScript } from "../../formats/percent/convert.ts";
import { languageOfExtension } from "../../formats/percent/languages.ts";
import { isPercent, LARGEST_SCRIPT, openScript } from "../../formats/percent/script.ts";
import type { PairPaths, Workspace } from "../../workspace/workspace.ts";

export interface ImportedScript {
  /** Its cells, without metadata of the notebook's. */
  readonly notebook: Notebook;
  readonly language: string;
  /** The header's, for the new notebook. */
  readonly metadata: Json;
}

export function isScriptName(path: string): boolean {
  return languageOfExtension(extname(path)) !== undefined;
}

export async function importScript(
  workspace: Workspace,
  paths: PairPaths,
): Promise<ImportedScript> {
  const { bytes } = workspace.readBytes(paths.script, LARGEST_SCRIPT);
  try {
    let script = await openScript(bytes, { extension: extname(paths.script) });
    const pairing = await workspace.pairing(paths, script.metadata);
    if (pairing) script = await openScript(bytes, pairing);
    if (script.format !== undefined && !isPercent(script.format)) {
      workspace.warn(
        `${paths.script} is in jupytext's ${script.format} format, which is not read. It became one cell.`,
      );
    }

    const draft = new Draft(Notebook.empty());
    const cells = cellsOfScript(script).map(({ type, source, metadata }) =>
      draft.maker.make({ cell_type: isCellType(type) ? type : "raw", source, metadata: Json.object(metadata) })
    );
    draft.insert(cells, {});

    // jupytext's settings are for the pair. In a copy under another name, they would claim a pair of its own.
    const members = new Map(script.metadata?.members);
    const settings = script.metadata
      ? members.get("jupytext")?.without("text_representation")
      : Json.of({ notebook_metadata_filter: "-all" });
    if (pairing && settings && !settings.isEmpty) members.set("jupytext", settings);
    else members.delete("jupytext");
    return { notebook: draft.finish(), language: script.style.language, metadata: Json.object(members) };
  } catch (error) {
    throw asRefusal(error).within(`In ${paths.script}: `);
  }
}
