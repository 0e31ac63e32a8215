/**
 * `deno task bench [PART...]`: measures the bundle against its targets, and exits with 1 if one is missed.
 * docs/performance.md has the parts and the method.
 */
import { cpus } from "node:os";
import { LineProcess } from "../support/line_process.ts";
import { PYTHON } from "../support/places.ts";
import { edits, scale } from "./edits.ts";
import { git } from "./git.ts";
import { growth } from "./growth.ts";
import { history } from "./history.ts";
import { folder, missed, REFERENCES, startServer } from "./measure.ts";
import { analysis } from "./python.ts";
import { review } from "./review.ts";
import { scripts } from "./scripts.ts";
import { several } from "./several.ts";
import { startup } from "./startup.ts";

if (!PYTHON) throw new Error("The references need a Python with nbformat. Set NB_EDIT_PYTHON to one.");
console.log(`${cpus().length} × ${cpus()[0]!.model}, ${Deno.build.target}, Deno ${Deno.version.deno}`);
try {
  // The first start of a new bundle fills Deno's code cache, which takes time and memory that no later one does.
  await (await startServer())[Symbol.asyncDispose]();
  await using python = new LineProcess([PYTHON, REFERENCES]);
  for (const part of [edits, scale, growth, several, analysis, git, review, scripts, history, startup]) {
    if (Deno.args.length === 0 || Deno.args.includes(part.name)) await part(python);
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
console.log(missed.length === 0 ? "\nEvery target holds." : `\nMissed:\n${missed.join("\n")}`);
Deno.exit(missed.length === 0 ? 0 : 1);
