/** What of a notebook's metadata a copy under another name may have. */
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { shownModels, widgetsFor } from "../outputs/widgets.ts";

/** Each is true only of the original: its signature, its former format, and the records of a run. */
const OF_THE_ORIGINAL = ["signature", "orig_nbformat", "orig_nbformat_minor", "papermill"];

/** A copy must not claim a pair of its own. */
export function unpaired(metadata: Json): Json {
  const settings = metadata.get("jupytext");
  const rest = settings?.kind === "object" ? settings.without("formats") : undefined;
  const kept = !rest ? metadata : rest.isEmpty ? metadata.without("jupytext") : metadata.with("jupytext", rest);
  return kept.without("jupytext_formats");
}

/** For a copy that has all of the notebook's `cells`. */
export function metadataOfWholeCopy(metadata: Json, cells: readonly Cell[]): Json {
  const kept = unpaired(metadata).without(...OF_THE_ORIGINAL);
  const widgets = kept.get("widgets");
  if (!widgets) return kept;
  const needed = widgetsFor(widgets, shownModels(cells.flatMap(({ outputs }) => outputs)));
  return needed ? kept.with("widgets", needed) : kept.without("widgets");
}
