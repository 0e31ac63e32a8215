/** The keys of a cell's metadata that a front end writes by itself, as dotted paths. Nobody chose their values. */

/** In the notebook's metadata too. */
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
