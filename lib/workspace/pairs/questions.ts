/** What tools, and the runner after a read, ask about pairs. */
import { unlessRefused } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import type { Surroundings } from "../../formats/format.ts";
import { isNotebookName } from "../../store/paths.ts";
import type { PairPaths } from "../workspace.ts";
import { Pair } from "./pair.ts";
import { twinsOf } from "./twins.ts";
import type { Reader } from "../reader.ts";

export async function pairingOf(
  reader: Reader,
  { notebook, script }: PairPaths,
  metadata: Json | undefined,
): Promise<Surroundings | undefined> {
  if (notebook === "-") return undefined;
  const { reach } = reader.call;
  const real = reach.resolve(script);
  const twins = await twinsOf(reader, { given: notebook, real: reach.resolve(notebook) }, metadata);
  return twins.find(({ path }) => unlessRefused(() => reach.resolve(path)) === real)?.around;
}

/** Warns if the notebook that a call has read is not what its script says. */
export async function checkPairAfterRead(reader: Reader, given: string): Promise<void> {
  if (given === "-" || reader.versions.pinnedAt(given) || reader.isFolder(given)) return;
  // Some reads also take a file that is missing, or does not open.
  const file = unlessRefused(() => reader.read(given));
  const notebook = file && isNotebookName(file.path) && unlessRefused(file.open);
  if (notebook) (await Pair.of(reader, { given, real: file.path }, notebook))?.warnOfState(notebook);
}
