/** A script as the start of a new notebook. */
import { asRefusal, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import type { ReadText } from "../../formats/format.ts";
import { extensionOf, languageOfExtension } from "../../formats/languages.ts";
import { howToConvert } from "../../formats/other_file.ts";
import { formatOf, textSourceOf } from "../../formats/table.ts";
import { decode } from "../../json/bytes.ts";
import { Json } from "../../json/value.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import { isCellType } from "../../notebook/model/cell.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { withCommas } from "../../text/excerpts.ts";
import { hasMoreLinesThan } from "../../text/lines.ts";
import type { PairPaths, Workspace } from "../../workspace/workspace.ts";

/** Each line and each cell is several objects on its way, and within these limits an import takes under 400 MB. */
const MOST_BYTES = 8 * 2 ** 20;
const MOST_LINES = 100_000;
const MOST_CELLS = 10_000;

export interface ImportedScript {
  /** Its cells, without metadata of the notebook's. */
  readonly notebook: Notebook;
  readonly language: string;
  /** The header's, for the new notebook. */
  readonly metadata: Json;
}

/** jupytext has no SQL scripts, but Databricks has. */
export function isScriptName(path: string): boolean {
  return languageOfExtension(extensionOf(path)) !== undefined || /\.sql$/i.test(path);
}

export async function importScript(workspace: Workspace, paths: PairPaths): Promise<ImportedScript> {
  const { bytes } = workspace.readBytes(paths.script, MOST_BYTES);
  try {
    if (hasMoreLinesThan(decode(bytes), MOST_LINES)) throw tooLarge(MOST_LINES, "lines");
    const alone = textSourceOf(bytes, { extension: extensionOf(paths.script) });
    const guess = await formatOf(alone)?.read?.(alone);
    const pairing = await workspace.pairing(paths, guess?.metadata);
    // A pair's declaration and config decide how its script is read.
    const source = { ...alone, around: pairing ?? alone.around };
    const format = formatOf(source);
    const read = pairing ? await format?.read?.(source) : guess;
    if (!format || !read) {
      throw new NbEditError("not_a_notebook", "Of SQL files, only those that Databricks exports can be imported.", {
        remedy: say`Pass its text in ${argument("cells")}.`,
      });
    }
    if (read.cells.length > MOST_CELLS) throw tooLarge(MOST_CELLS, "cells");
    const advice = howToConvert(format, paths.script, paths.notebook);
    if (advice) workspace.warn([`${paths.script} is ${format.title}. It became one cell. `, advice]);

    const draft = new Draft(Notebook.empty());
    const cells = read.cells.map(({ type, source, metadata }) =>
      draft.maker.make({ cell_type: isCellType(type) ? type : "raw", source, metadata: Json.object(metadata) })
    );
    draft.insert(cells, {});
    return { notebook: draft.finish(), language: read.language, metadata: metadataOf(read, pairing !== undefined) };
  } catch (error) {
    throw asRefusal(error).within(`In ${paths.script}: `);
  }
}

/** jupytext's settings are for the pair. In a copy under another name, they would claim a pair of its own. */
function metadataOf({ metadata, firstLines = new Map() }: ReadText, isPaired: boolean): Json {
  const members = new Map(metadata?.members);
  const ofPair = metadata
    ? members.get("jupytext")?.without("text_representation")
    : Json.of({ notebook_metadata_filter: "-all" });
  const settings = new Map([...isPaired ? ofPair?.members ?? [] : [], ...firstLines]);
  if (settings.size > 0) members.set("jupytext", Json.object(settings));
  else members.delete("jupytext");
  return Json.object(members);
}

function tooLarge(most: number, what: string): NbEditError {
  return new NbEditError("too_large", `The script is over the limit of ${withCommas(most)} ${what}.`, {
    remedy: "Split it, and import each part.",
  });
}
