/** What tools, and the runner after a read, ask about pairs. */
import type { Json } from "../json/value.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import type { Surroundings } from "../formats/percent/script.ts";
import { attempt } from "../store/files.ts";
import { isNotebookName } from "../store/paths.ts";
import type { PairPaths } from "./workspace.ts";
import { Pair } from "./pair.ts";
import { twinsOf } from "./pair_files.ts";
import type { Reader } from "./reading.ts";

export async function pairingOf(
  reader: Reader,
  { notebook, script }: PairPaths,
  metadata: Json | undefined,
): Promise<Surroundings | undefined> {
  if (notebook === "-") return undefined;
  const { reach } = reader.call;
  const real = reach.resolve(script);
  return (await twinsOf(reader, reach.resolve(notebook), metadata)).find(({ path }) => {
    let resolved: string | undefined;
    attempt(() => resolved = reach.resolve(path));
    return resolved === real;
  })?.around;
}

/** Warns if the notebook that a call has read is not what its script says. */
export async function checkPairAfterRead(reader: Reader, given: string): Promise<void> {
  if (given === "-" || reader.isFolder(given)) return;
  let [path, notebook]: [string, Notebook | undefined] = ["", undefined];
  // Some reads also take a file that does not open.
  attempt(() => {
    const file = reader.read(given);
    path = file.path;
    if (isNotebookName(path)) notebook = file.open();
  });
  if (notebook) (await Pair.of(reader, path, notebook))?.warnOfState(notebook);
}
