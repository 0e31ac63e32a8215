/** Trust lets a notebook's outputs and widgets run scripts in the browser, and its `init_cell`s run on opening. */
import { Json } from "../json/value.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { widgetModels } from "../notebook/outputs/widgets.ts";

/** Whether `after` has an output, a widget's state or an `init_cell` that `before` does not have just so. */
export function gainsActiveContent(before: Notebook, after: Notebook): boolean {
  const unmatched: (Json | undefined)[] = activeContent(before);
  const count = unmatched.length;
  // Most of it stays in order, so the search for each starts where the last one was found.
  let last = 0;
  for (const wanted of activeContent(after)) {
    let tried = 0;
    while (tried < count && !wanted.equals(unmatched[(last + tried) % count])) tried++;
    if (tried === count) return true;
    last = (last + tried) % count;
    unmatched[last] = undefined;
  }
  return false;
}

function activeContent(notebook: Notebook): Json[] {
  const content: Json[] = [];
  for (const index of notebook.cells.indices()) {
    const cell = notebook.cells.at(index);
    if (!cell.isCode) continue;
    // Cleaning resets a result's count, which shows nothing but a number.
    for (const output of cell.outputs) {
      content.push(output.peek("execution_count") ? output.without("execution_count") : output);
    }
    const mark = cell.metadata?.get("init_cell");
    if (mark) content.push(Json.of(["init_cell", mark, cell.source]));
  }
  for (const [id, model] of widgetModels(notebook.metadata?.get("widgets"))) {
    content.push(Json.of(["widget", id, model]));
  }
  const settings = notebook.metadata?.get("init_cell");
  return settings ? [...content, Json.of(["init_cell settings", settings])] : content;
}
