/** Which notebooks Jupyter has open, by its runtime files. They hold keys, so nothing of them is passed on. */
import { join, resolve } from "node:path";
import { ifPossible, IS_WINDOWS } from "../store/files.ts";
import { isInside } from "../store/paths.ts";

/** Allows for a disk whose timestamps are coarse. */
const CLOCK_SLACK_MS = 10_000;

interface JupyterServer {
  readonly root: string;
  readonly startedAt: number;
}

/** The real paths of the notebooks that have a kernel, which one of the servers can have started. */
export function openNotebooks(runtimeFolder: string): Set<string> {
  const names = ifPossible(() => Array.from(Deno.readDirSync(runtimeFolder), ({ name }) => name)) ?? [];
  const files = (pattern: RegExp): string[] =>
    names.filter((name) => pattern.test(name)).map((name) => join(runtimeFolder, name));
  const servers = files(/^jpserver-\d+\.json$/).flatMap((file): JupyterServer[] => {
    const root = textIn(file, "root_dir");
    return root === undefined ? [] : [{ root, startedAt: modifiedAt(file) }];
  });
  const open = new Set<string>();
  if (servers.length === 0) return open;
  for (const file of files(/^kernel-.*\.json$/)) {
    // A kernel's file outlives a crash. One that is older than a server is not that server's.
    const startedAt = modifiedAt(file);
    const owners = servers.filter((server) => server.startedAt <= startedAt + CLOCK_SLACK_MS);
    const session = owners.length > 0 ? textIn(file, "jupyter_session") : undefined;
    if (session === undefined) continue;
    for (const { root } of owners) {
      // Older servers give the path from their root.
      const path = resolve(root, session);
      const real = isInside(root, path, IS_WINDOWS) && ifPossible(() => Deno.realPathSync(path));
      if (real) open.add(real);
    }
  }
  return open;
}

export function modifiedAt(file: string): number {
  return ifPossible(() => Deno.statSync(file).mtime?.getTime()) ?? 0;
}

function textIn(file: string, key: string): string | undefined {
  try {
    const value: unknown = JSON.parse(ifPossible(() => Deno.readTextFileSync(file)) ?? "null")?.[key];
    return typeof value === "string" && value !== "" && !value.includes("\0") ? value : undefined;
  } catch (error) {
    // Jupyter may be in the middle of writing it.
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
