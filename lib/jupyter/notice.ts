import { join } from "node:path";
import { hashedName } from "../store/digest.ts";
import { stateFolder } from "../store/state_folder.ts";
import { modifiedAt } from "./sessions.ts";
import { unlessUnavailable } from "./unavailable.ts";

const QUIET_MS = 60 * 60 * 1000;

/** Whether the notice about this notebook is due. An empty file tells all our processes when it was last given. */
export function claimNotice(path: string): boolean {
  return unlessUnavailable(() => {
    const folder = join(stateFolder(), "open_in_jupyter");
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const { name } of Deno.readDirSync(folder)) {
      if (Date.now() - modifiedAt(join(folder, name)) >= QUIET_MS) Deno.removeSync(join(folder, name));
    }
    // It fails if the stamp is still there.
    Deno.openSync(join(folder, hashedName(path)), { write: true, createNew: true }).close();
    return true;
  }) ?? false;
}
