// deno-lint-ignore-file no-explicit-any
/** A small pair, without the judge. */
import { markdown, notebook, ran } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

export const CELLS = [markdown("# Title"), ran("%time x = 1\ny = 2"), ran("def f():\n    return x")];
export const SCRIPT = "# %% [markdown]\n# # Title\n\n# %%\n# %time x = 1\ny = 2\n\n\n# %%\ndef f():\n    return x\n";
export const EDIT = { index: 1, source: "%time x = 1\ny = 3" };
export const EDITED = SCRIPT.replace("y = 2", "y = 3");
export const BY_HAND = SCRIPT.replace("return x", "return x + 1");

export function pairedBox(script = SCRIPT, formats = "ipynb,py:percent", settings: any = {}): Sandbox {
  const box = new Sandbox(notebook(CELLS, { metadata: { jupytext: { formats } } }), settings);
  box.write(script, "a.py");
  makeNewer(box, "a.py");
  return box;
}

export function makeNewer(box: Sandbox, name: string, than = name === NAME ? "a.py" : NAME): void {
  const now = Date.now() / 1000;
  Deno.utimeSync(box.path(than), now - 200, now - 200);
  Deno.utimeSync(box.path(name), now - 100, now - 100);
}

/** As jupytext decides it. */
export function newerOf(box: Sandbox, script = "a.py"): string {
  const time = (name: string) => Deno.statSync(box.path(name)).mtime!.getTime();
  return time(NAME) > time(script) ? NAME : script;
}

export const both = (box: Sandbox) => [box.read(), box.read("a.py")];
