/** A cell's metadata without what its front end wrote for itself, which a text reply leaves out. */
import { Json } from "../../json/value.ts";
import { OUTPUT_RECORDS, RUN_RECORDS } from "../../notebook/model/run_records.ts";

/** Records of a run that cleaning leaves, since their front ends or nbstripout do. */
const OTHER_RUN_RECORDS = [
  ...["papermill.status", "papermill.exception", "trusted", "_execution_state", "gather.logged", "nteract.transient"],
  ...["execution_start", "execution_millis", "execution_context_id", "source_hash", "deepnote_to_be_reexecuted"],
  ...["deepnote_execution_started_at", "deepnote_execution_finished_at", "pycharm.is_executing"],
];
/** Front ends' own names and copies of the cell. */
const PRIVATE_NAMES = [
  ...["id", "cell_id", "_uuid", "_cell_guid", "azdata_cell_guid", "colab_type"],
  ...["deepnote_block_group", "deepnote_sorting_key", "deepnote_content_hash", "deepnote_source"],
];
const DATABRICKS = "application/vnd.databricks.v1+cell";
const UNTOLD = [
  ...[...RUN_RECORDS, ...OUTPUT_RECORDS, ...OTHER_RUN_RECORDS, ...PRIVATE_NAMES].map((path) => path.split(".")),
  ...["nuid", "showTitle", "startTime", "finishTime", "submitTime"].map((key) => [DATABRICKS, key]),
];

export function tellingMetadata(metadata: Json): Json {
  return withoutUntold(metadata, UNTOLD);
}

/** What is empty, or becomes so, goes too. */
function withoutUntold(object: Json, paths: readonly (readonly string[])[]): Json {
  return Json.object([...object.members].flatMap(([key, value]): [string, Json][] => {
    const inner = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    if (inner.some((path) => path.length === 0)) return [];
    const rest = inner.length > 0 && value.kind === "object" ? withoutUntold(value, inner) : value;
    return rest.text === "" || (rest.isContainer && rest.isEmpty) ? [] : [[key, rest]];
  }));
}
