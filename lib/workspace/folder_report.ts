import type { PlanResult } from "./commit.ts";
import type { FolderWritten, Preview } from "./workspace.ts";

/** What has become of many notebooks. */
export class FolderReport implements FolderWritten {
  readonly notebooks: FolderWritten["notebooks"][number][] = [];
  readonly skipped: FolderWritten["skipped"][number][] = [];
  readonly tally: Record<string, number> = {};
  readonly previews: Preview[] | undefined;
  unchanged = 0;

  constructor(isDryRun: boolean | undefined) {
    this.previews = isDryRun ? [] : undefined;
  }

  add(results: readonly PlanResult[]): this {
    for (const { path, rev, changed, paired, outdated, tally = {}, details, preview } of results) {
      if (!changed) {
        this.unchanged++;
        continue;
      }
      this.notebooks.push({ path, rev: rev!, paired, outdated, details });
      if (preview) this.previews?.push({ ...preview, path });
      for (const [name, amount] of Object.entries(tally)) this.tally[name] = (this.tally[name] ?? 0) + amount;
    }
    return this;
  }
}
