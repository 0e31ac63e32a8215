/** Moving through one notebook's history. */
import type { Content } from "../../base/content.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import { type Change, diffNotebooks } from "../../notebook/compare/diff.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { History } from "../../store/history.ts";
import { stateFolder } from "../../store/state_folder.ts";
import type { WriteArguments } from "../tool.ts";
import type { NotebookFile, Travel, Written } from "../workspace.ts";
import { keepHistory, replace } from "./commit.ts";
import { guarded } from "./guarded.ts";
import { DRY_RUN_REV, revOf } from "./notebook_file.ts";
import { travelStep } from "./pair_write.ts";
import type { Reader } from "./reading.ts";

export function undo(reader: Reader, args: WriteArguments, travel: Travel): Promise<Written & { steps: number }> {
  refuseWithoutHistory(reader);
  return guarded(reader, args, async ({ snapshot, file }) => {
    const { steps, content, companions, settle } = new History(stateFolder(), snapshot.path).plan(
      snapshot,
      travel.steps,
      travel.redo,
    );
    const changed = !content.equals(file.bytes);
    const pair = await travelStep(reader, args, file, { content, companions });
    const told = { ...pair.fields, changed: changed || pair.companion !== undefined, steps };
    if (args.dry_run) return { ...told, rev: file.rev, preview: previewOf(file, content) };
    const rev = changed ? revOf(await replace(reader, snapshot, content)) : file.rev;
    keepHistory(reader, snapshot, settle);
    await pair.finish();
    return { ...told, rev };
  });
}

export function refuseWithoutHistory({ call }: Reader): void {
  if (call.settings.history) return;
  throw new NbEditError("no_history", "Undo is unavailable with --no-history.", {
    remedy: say`${toolCall("diff_notebook")} compares with the .bak.`,
  });
}

/** Undoing a repair leads back to bytes that are no notebook. */
function previewOf(file: NotebookFile, content: Content): Change[] {
  try {
    return diffNotebooks(file.open(), Notebook.open(content.joined(), DRY_RUN_REV));
  } catch (error) {
    return [{ kind: "format", summary: `one side is not a readable notebook (${asRefusal(error).code})` }];
  }
}
