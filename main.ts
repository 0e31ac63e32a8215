/**
 * nb-edit: an MCP server and a command line that edit Jupyter notebooks and change no other byte.
 * Without a command it serves MCP on stdio; `--help` lists the commands.
 *
 * ```sh
 * deno run --quiet --no-config --allow-read --allow-write --allow-env=NB_EDIT_STATE_DIR,HOME,USERPROFILE,LOCALAPPDATA,XDG_STATE_HOME,JUPYTER_DATA_DIR,JUPYTER_RUNTIME_DIR,XDG_DATA_HOME,APPDATA --allow-run=git jsr:@notebook-edit/nb-edit --help
 * ```
 *
 * @module
 */
import { runCommandLine } from "./lib/cli/run.ts";

if (import.meta.main) {
  // Past a file size limit the system would kill us in mid-write. With a listener, the write fails instead.
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", () => {});

  const exitCode = await runCommandLine(Deno.args);
  if (exitCode !== 0) Deno.exit(exitCode);
}
