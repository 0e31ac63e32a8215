/** The keys of a cell's metadata that a front end writes by itself, as dotted paths. Nobody chose their values. */

/** When, how long and by whom a cell was run. */
export const RUN_RECORDS: readonly string[] = [
  ...["execution", "ExecuteTime", "executionInfo", "outputId"],
  ...["base_uri", "height", "referenced_widgets", "resources", "output_embedded_package_id", "output_extras"]
    .map((key) => `colab.${key}`),
  ...["start_time", "end_time", "duration"].map((key) => `papermill.${key}`),
];

/** How a cell was folded on someone's screen. */
export const VIEW_RECORDS: readonly string[] = ["collapsed", "scrolled", "hidden", "heading_collapsed"];
