/** A widget's output is only the id of a model. The models are in the notebook's metadata, under `widgets`. */
import type { Json } from "../../json/value.ts";

const VIEW = "application/vnd.jupyter.widget-view+json";
export const WIDGET_STATE = "application/vnd.jupyter.widget-state+json";
const REFERENCE = /^IPY_MODEL_/;

/** The ids of the models that these outputs show. */
export function shownModels(outputs: readonly Json[]): string[] {
  return outputs.flatMap((output) => output.get("data")?.get(VIEW)?.get("model_id")?.text ?? []);
}

/**
 * The root with only the state that it takes to show the models in `shown`. If `formerlyShown` is given, only what
 * those needed may go, so that an edit of one cell leaves the leftovers of other cells alone. Once no widget is shown,
 * all state goes.
 */
export function withNeededWidgets(root: Json, shown: readonly string[], formerlyShown?: readonly string[]): Json {
  const metadata = root.get("metadata");
  const widgets = metadata?.get("widgets");
  if (!metadata || !widgets) return root;
  // An output whose model was never saved here has no part in this state.
  if (formerlyShown && !widgetModels(widgets).some(([id]) => formerlyShown.includes(id))) return root;
  const kept = shown.length > 0 ? widgetsFor(widgets, shown, formerlyShown) : undefined;
  return root.with("metadata", kept ? metadata.with("widgets", kept) : metadata.without("widgets"));
}

/** Each model by its id, and whatever else stands beside the models or their wrappers. */
export function widgetModels(widgets: Json | undefined): [string, Json][] {
  if (widgets?.kind !== "object") return [];
  const wrapper = wrapperIn(widgets);
  return [...widgets.members].flatMap(([key, value]) => key === wrapper ? widgetModels(value) : [[key, value]]);
}

/** Jupyter wraps the models in both keys, Colab in the first alone, and early versions in the second alone. */
function wrapperIn(widgets: Json): string | undefined {
  return [WIDGET_STATE, "state"].find((key) => widgets.get(key)?.kind === "object");
}

/** `undefined` if no model is left. */
export function widgetsFor(
  widgets: Json,
  shown: readonly string[],
  formerlyShown?: readonly string[],
): Json | undefined {
  const wrapper = wrapperIn(widgets);
  const held = wrapper && widgets.get(wrapper);
  if (wrapper && held) {
    const kept = widgetsFor(held, shown, formerlyShown);
    return kept && widgets.with(wrapper, kept);
  }
  const models = widgets.members;
  const needed = neededModels(models, shown);
  const mayGo = formerlyShown ? neededModels(models, [...shown, ...formerlyShown]) : models;
  const kept = widgets.entries.filter(({ key, value }) => !value.isContainer || needed.has(key) || !mayGo.has(key));
  return kept.some(({ value }) => value.isContainer) ? widgets.withEntries(kept) : undefined;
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
