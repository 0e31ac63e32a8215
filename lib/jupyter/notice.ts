import { basename, join } from "node:path";
import { hashedName } from "../store/digest.ts";
import { attempt } from "../store/files.ts";
import { stateFolders } from "../store/state_folder.ts";
import { listSome } from "../text/excerpts.ts";
import { jupyterFolders } from "./folders.ts";
import { modifiedAt, openNotebooks } from "./sessions.ts";

const QUIET_MS = 60 * 60 * 1000;

/** One line about those of the written notebooks that seem to be open, unless that was said within the hour. */
export function noticeIfOpen(paths: readonly string[]): string | undefined {
  const { runtime } = jupyterFolders();
  if (runtime === undefined || paths.length === 0) return undefined;
  const open = openNotebooks(runtime);
  const names = paths.filter((path) => open.has(path) && claimNotice(path)).map((path) => basename(path));
  if (names.length === 0) return undefined;
  return `${listSome(names)} ${names.length > 1 ? "seem" : "seems"} to be open in Jupyter. ` +
    "The user must reload there (File > Reload Notebook from Disk) before they save.";
}

/** Whether the notice about this notebook is due. An empty file tells all our processes when it was last given. */
function claimNotice(path: string): boolean {
  const folder = stateFolders({ toWrite: true }).map((state) => join(state, "open_in_jupyter"))
    .find((folder) => attempt(() => Deno.mkdirSync(folder, { recursive: true, mode: 0o700 })));
  return folder !== undefined && attempt(() => {
    for (const { name } of Deno.readDirSync(folder)) {
      if (Date.now() - modifiedAt(join(folder, name)) >= QUIET_MS) Deno.removeSync(join(folder, name));
    }
    // This fails if the notebook's file is still there.
    Deno.openSync(join(folder, hashedName(path)), { write: true, createNew: true }).close();
  });
}
