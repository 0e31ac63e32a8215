/** The plans of files that are made anew, and never over another. */
import { dirname, join, parse } from "node:path";
import { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { FileChange } from "../../store/file_change.ts";
import { isTaken } from "../../store/files.ts";
import { isFolder, isNotebookName } from "../../store/paths.ts";
import { withScriptGiven } from "../pairs/follow.ts";
import type { Plan } from "../plan.ts";
import { checkRev, type Reader } from "../reader.ts";
import { Timeline } from "../timeline/timeline.ts";
import type { NamedBytes, WriteRequest } from "../workspace.ts";
import { lastLeftOtherThan } from "./notebook.ts";

export async function planCreate(reader: Reader, request: WriteRequest, notebook: Notebook): Promise<Plan> {
  const { call, modeOfCopies } = reader;
  const path = call.reach.resolve(request.path);
  if (!isNotebookName(path)) throw new NbEditError("bad_path", `${path} does not end in .ipynb. Use a name that does.`);
  const change = FileChange.creating(path, notebook.print(), modeOfCopies);
  if (!isFolder(dirname(path))) {
    throw new NbEditError("not_found", `Folder not found: ${dirname(path)}. It must exist; make it first.`);
  }
  checkRev(request, "none, as there is no file");
  if (!request.dry_run) await reader.locks.take(path);
  const plan: Plan = {
    reader,
    path: request.path,
    notebook: { change, before: Notebook.empty(), after: notebook },
    order: (await withScriptGiven(reader, { given: request.path, real: path }, { after: notebook })).order,
  };
  if (!call.settings.history || request.dry_run) return plan;
  const timeline = new Timeline(call, path);
  const notes = { kind: "created", summary: call.toolName, isCopy: modeOfCopies !== undefined || undefined } as const;
  const step = { change, notes, previous: lastLeftOtherThan(timeline, change.digest.hex) };
  return { ...plan, record: { history: timeline.history, step, isEssential: () => false } };
}

/** `paths` are real ones. */
export function planExport(reader: Reader, files: readonly (readonly [path: string, bytes: Uint8Array])[]): Plan {
  const others = files.map(([path, bytes]) => ({
    change: FileChange.creating(path, Content.of(bytes), reader.modeOfCopies),
  }));
  return { reader, path: files[0]?.[0] ?? "", others };
}

/** For each file a path in the folder that is free, with a number after its name if need be. */
export function freePaths(folder: string, files: readonly NamedBytes[]): string[] {
  const chosen = new Set<string>();
  for (const { name } of files) {
    const { name: stem, ext } = parse(name);
    let path = join(folder, name);
    for (let number = 2; chosen.has(path) || isTaken(path); number++) {
      path = join(folder, `${stem}_${number}${ext}`);
    }
    chosen.add(path);
  }
  return [...chosen];
}
