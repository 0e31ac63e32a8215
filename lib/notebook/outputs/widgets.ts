/** A widget's output is only the id of a model. The models are in the notebook's metadata, under `widgets`. */
import type { Json } from "../../json/value.ts";

const VIEW = "application/vnd.jupyter.widget-view+json";
const STATE = "application/vnd.jupyter.widget-state+json";
const REFERENCE = /^IPY_MODEL_/;

export function shownModel(output: Json): string | undefined {
  return output.get("data")?.get(VIEW)?.get("model_id")?.text;
}

/** `widgets` with only what it takes to show these models; `undefined` if that is nothing. */
export function widgetsFor(widgets: Json, shown: readonly string[]): Json | undefined {
  // Jupyter wraps the models in both keys, Colab in the first alone, and early versions in the second alone.
  const wrapper = [STATE, "state"].find((key) => widgets.get(key)?.kind === "object");
  const held = wrapper && widgets.get(wrapper);
  if (wrapper && held) {
    const kept = widgetsFor(held, shown);
    return kept && widgets.with(wrapper, kept);
  }
  const needed = neededModels(widgets.members, shown);
  if (needed.size === 0) return undefined;
  return widgets.withEntries(widgets.entries.filter(({ key, value }) => needed.has(key) || !value.isContainer));
}

function neededModels(models: ReadonlyMap<string, Json>, shown: readonly string[]): Set<string> {
  const namedBy = (model: Json | undefined): string[] =>
    stringsIn(model).map((text) => text.replace(REFERENCE, "")).filter((id) => models.has(id));
  const needed = new Set(shown.filter((id) => models.has(id)));
  for (const id of needed) for (const named of namedBy(models.get(id))) needed.add(named);
  // A link ties two widgets together, and neither of them names it.
  for (const [id, model] of models) {
    const ends = model.get("model_name")?.text?.endsWith("LinkModel") ? namedBy(model) : [];
    if (ends.length > 0 && ends.every((end) => needed.has(end))) needed.add(id);
  }
  return needed;
}

function stringsIn(value: Json | undefined): string[] {
  return value?.text !== undefined ? [value.text] : value?.entries.flatMap((entry) => stringsIn(entry.value)) ?? [];
}
