/** The keys of a cell's metadata that a front end writes by itself, as dotted paths. Nobody chose their values. */

/** papermill writes these into the notebook's metadata too. */
export const PAPERMILL_TIMINGS: readonly string[] = [
  "papermill.start_time",
  "papermill.end_time",
  "papermill.duration",
];

/** When, how long and by whom a cell was run. */
export const RUN_RECORDS: readonly string[] = [
  ...["execution", "ExecuteTime", "executionInfo", "outputId"],
  ...["colab.base_uri", "colab.height", "colab.referenced_widgets"],
  ...PAPERMILL_TIMINGS,
];

/** Where Colab keeps parts of a cell's outputs. */
export const OUTPUT_RECORDS: readonly string[] = [
  "colab.resources",
  "colab.output_embedded_package_id",
  "colab.output_extras",
];

/** How a cell was folded on someone's screen. */
export const VIEW_RECORDS: readonly string[] = [
  "collapsed",
  "scrolled",
  "hidden",
  "heading_collapsed",
  "jp-MarkdownHeadingCollapsed",
];

/** Everything in a cell's or the notebook's metadata that changes when it is merely run, looked at or saved. */
export const UNCHOSEN_KEYS: readonly string[] = [
  ...[...RUN_RECORDS, ...VIEW_RECORDS, ...OUTPUT_RECORDS],
  ...["id", "trusted", "colab_type", "pycharm", "papermill", "language_info", "signature", "widgets"],
];

/** The tags of the cells that papermill adds at each run: the values of the parameters, and its error banners. */
export const PAPERMILL_TAGS: readonly string[] = ["injected-parameters", "papermill-error-cell-tag"];
