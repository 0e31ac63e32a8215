/** Where Jupyter keeps its files. nb-edit never creates one of them. */
import { posix, win32 } from "node:path";
import { homeOf, type Platform, THIS_PLATFORM } from "../store/paths.ts";

export interface JupyterFolders {
  /** Has the key and the signatures of trusted notebooks. */
  readonly data: string | undefined;
  /** Has a file for each running server and kernel. */
  readonly runtime: string | undefined;
}

export function jupyterFolders(os: string = Deno.build.os, env: Platform["env"] = THIS_PLATFORM.env): JupyterFolders {
  const { join } = os === "windows" ? win32 : posix;
  const data = env("JUPYTER_DATA_DIR") ?? usualDataFolder(os, env);
  return { data, runtime: env("JUPYTER_RUNTIME_DIR") ?? (data && join(data, "runtime")) };
}

function usualDataFolder(os: string, env: Platform["env"]): string | undefined {
  if (os === "windows") {
    const roaming = env("APPDATA");
    return roaming && win32.join(roaming, "jupyter");
  }
  const home = homeOf({ windows: false, env });
  if (os === "darwin") return home && posix.join(home, "Library", "Jupyter");
  const share = env("XDG_DATA_HOME") ?? (home && posix.join(home, ".local", "share"));
  return share && posix.join(share, "jupyter");
}
