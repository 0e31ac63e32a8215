/** The one way in which files are written. */
import { noticeIfOpen } from "../jupyter/notice.ts";
import { carryTrust } from "../jupyter/signing_queue.ts";
import { checkNotCancelled } from "../store/lock.ts";
import { revOf } from "./notebook_file.ts";
import type { Plan } from "./plan.ts";
import { preview } from "./preview.ts";
import type { Reader } from "./reader.ts";
import { review } from "./review.ts";
import { type FolderBatch, Transaction } from "./transaction.ts";
import type { Rewrite, Written } from "./workspace.ts";

export interface CommitOptions {
  readonly isDryRun: boolean | undefined;
  /** Set if the plans are those of many notebooks, whose warnings then say which one they are about. */
  readonly isForMany?: boolean;
  /** Set if they are a new write to a folder, which can be undone as one. */
  readonly batch?: FolderBatch | undefined;
}

/** What became of one plan. `rev` is `undefined` where there is no notebook. */
export interface PlanResult extends Written<string | undefined>, Pick<Rewrite, "tally" | "details"> {
  readonly path: string;
}

/**
 * Carries out all of the plans or none. Each takes its locks as it is made, and all are held to the end. Everything that
 * needs room on a disk comes before the first swap. From there on nothing is cancelled, and a failure swaps back.
 */
export async function commit(
  reader: Reader,
  plans: AsyncIterable<Plan> | Iterable<Plan>,
  { isDryRun, isForMany = false, batch }: CommitOptions,
): Promise<PlanResult[]> {
  const transaction = new Transaction(reader, batch);
  const results: PlanResult[] = [];
  const replaced: string[] = [];
  try {
    for await (const plan of plans) {
      const { path, notebook, script, account } = plan;
      if (!isDryRun) await transaction.stage(plan);
      // The review runs while another thread waits for the disk.
      const outdated = await review(plan);
      if (!isDryRun && notebook?.change.old) {
        const { path, old, content } = notebook.change;
        carryTrust({ path, before: old.bytes, after: content }, { mayWait: reader.call.settings.isServer });
        replaced.push(path);
      }
      const rev = notebook && !isDryRun ? revOf(notebook.change.digest.hex) : plan.rev;
      const changed = notebook !== undefined || script !== undefined;
      results.push({
        path,
        rev,
        changed,
        paired: script?.name,
        outdated,
        ...account,
        preview: isDryRun ? preview(plan) : undefined,
      });
      await transaction.sync({ forget: isForMany });
      if (!isForMany) continue;
      for (const words of plan.reader.warnings) reader.warn([`${path}: `, words]);
    }
    checkNotCancelled(reader.call.caller.signal);
    transaction.journal();
    await transaction.swap();
  } catch (error) {
    throw await transaction.rollBack(error);
  }
  await transaction.conclude();
  const notice = noticeIfOpen(replaced);
  if (notice) reader.warn(notice);
  return results;
}
