/** A cell's metadata without what its front end wrote for itself, which a text reply leaves out. */
import type { Json } from "../../json/value.ts";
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
const UNTOLD = [...RUN_RECORDS, ...OUTPUT_RECORDS, ...OTHER_RUN_RECORDS, ...PRIVATE_NAMES].map((path) =>
  path.split(".")
);

export function tellingMetadata(metadata: Json): Json {
  for (const [key, inner] of UNTOLD) {
    const value = metadata.get(key!);
    if (!value) continue;
    const rest = inner !== undefined && value.kind === "object" ? value.without(inner) : undefined;
    if (inner === undefined || rest?.isEmpty) metadata = metadata.without(key!);
    else if (rest) metadata = metadata.with(key!, rest);
  }
  return metadata.get("tags")?.isEmpty ? metadata.without("tags") : metadata;
}
