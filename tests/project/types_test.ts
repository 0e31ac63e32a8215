import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("the library's call is typed from the table, and still takes any name", () => {
  using box = new Sandbox();
  box.write(
    `import { type ArgumentsOf, NbEditError, NotebookEditor } from "${pathToFileURL(join(ROOT, "lib", "mod.ts"))}";
     const editor = new NotebookEditor();
     const copied = await editor.call("copy_cells", { path: "a", from_path: "b", select: "code" });
     export const rev: string = copied.rev;
     // @ts-expect-error: that tool's reply has no such key.
     copied.matches;
     // @ts-expect-error: to is required.
     export const lacking: ArgumentsOf<"export_notebook"> = { path: "a" };
     export const anything: unknown = await editor.call(String(rev), { whatever: 1 });
     export const code: string = new NbEditError("not_found", "message").code;`,
    "program.ts",
  );
  const words = ["check", "--config", join(ROOT, "deno.json"), box.path("program.ts")];
  const { status, stderr } = spawnSync(Deno.execPath(), words, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});
