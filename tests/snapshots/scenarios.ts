/** The calls whose replies are recorded. Each scenario starts from the same folder, and its calls run in order. */
import { code, display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import type { Sandbox } from "../support/sandbox.ts";

const PYTHON = {
  kernelspec: { display_name: "Python 3", language: "python", name: "python3" },
  language_info: { name: "python" },
};
const counted = (count: number, source: string, ...outputs: object[]) =>
  code(source, { execution_count: count, outputs });

export const FILES: Record<string, string> = {
  "a.ipynb": notebook([
    markdown("# Sales\nA short study."),
    counted(1, "import pandas as pd\nrate = 5"),
    counted(2, "df = pd.read_csv('sales.csv')\nprint(len(df) * rate)", stream("600\n")),
    markdown("## Results"),
    counted(3, "df.plot()", display({ "image/png": PNG, "text/plain": ["<Figure>"] })),
    counted(4, "df.total / rate", failure("AttributeError", "no total")),
  ], { metadata: PYTHON }),
  "old.ipynb": notebook([ran("x = 1"), ran("print(x)")], { minor: 4, metadata: PYTHON }),
  "faulty.ipynb": notebook([code("x", { id: "same" }), code("y", { id: "same", outputs: null })], { metadata: PYTHON }),
  "cut.ipynb": '{"cells": [{"cell_type": "code", ',
  "nbs/one.ipynb": notebook([ran("import os"), ran("print(os.sep)")], { metadata: PYTHON }),
  "nbs/two.ipynb": notebook([ran("import os"), ran("print(1)")], { metadata: PYTHON }),
  "pair.ipynb": notebook([ran("n = 1"), ran("print(n)")], {
    metadata: { ...PYTHON, jupytext: { formats: "ipynb,py:percent", notebook_metadata_filter: "-all" } },
  }),
  "pair.py": "# %%\nn = 1\n\n# %%\nprint(n)\n",
  "script.py": "# %% [markdown]\n# # Title\n\n# %%\nprint(1)\n",
  "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
};

/** A tool and its arguments, or something that another program does. */
export type Act = [tool: string, args?: object] | ((box: Sandbox) => void);

const patch: Act = ["patch_cell", { index: 1, old: "rate = 5", new: "rate = 6" }];
const patchPair: Act = ["patch_cell", { path: "pair.ipynb", index: 0, old: "1", new: "2" }];
const replaceInFolder: Act = ["replace_text", { path: "nbs", old: "import os", new: "import sys" }];
const overwrite: Act = (box) => box.write(FILES["a.ipynb"]!.replace("A short study.", "A long study."));

/** By tool, which names the file that holds the replies. */
export const SCENARIOS: Record<string, Act[][]> = {
  list_cells: [[["list_cells"], ["list_cells", { headings_only: true }], ["list_cells", { names: true }]], [
    ["list_cells", { path: "nbs" }],
    ["list_cells", { path: "old.ipynb" }],
    ["list_cells", { path: "cut.ipynb" }],
    ["list_cells", { path: "missing.ipynb" }],
  ]],
  read_cells: [[["read_cells"], ["read_cells", { section: "Results", outputs: false }], ["read_cells", { index: 9 }]]],
  read_notebook: [[["read_notebook", { path: "old.ipynb" }]]],
  notebook_rev: [[["notebook_rev"]]],
  search_cells: [[
    ["search_cells", { query: "rate" }],
    ["search_cells", { query: "total", outputs: true }],
    ["search_cells", { path: "nbs", query: "os" }],
  ]],
  read_output: [[["read_output", { index: 2 }], ["read_output", { index: 4 }], ["read_output", { index: 5 }]]],
  patch_cell: [
    [["patch_cell", { ...patch[1], dry_run: true }], patch, patch],
    [["patch_cell", { ...patch[1], expected_rev: "0123456789ab" }]],
    [patchPair],
    [(box) => box.write("# %%\nn = 7\n\n# %%\nprint(n)\n", "pair.py"), patchPair],
  ],
  edit_cell: [[["edit_cell", { index: 1, source: "rate = 5" }], ["edit_cell", { index: 1, source: "rate = 5" }]]],
  edit_cell_content: [[["edit_cell_content", { index: 0, source: "# Costs" }]]],
  insert_cell: [[["insert_cell", { cell_type: "code", source: "print(tax)", after: "c2" }]]],
  insert_cells: [[["insert_cells", { cells: [{ cell_type: "markdown", source: "End", id: "end" }], index: 6 }]]],
  add_cell: [[["add_cell", { path: "old.ipynb", cell_type: "markdown", source: "Start", index: 0 }]]],
  delete_cell: [[["delete_cell", { index: 1 }], ["delete_cell", { section: "Results" }]]],
  move_cell: [[["move_cell", { from_index: 1, after: "c2" }]]],
  split_cell: [[["split_cell", { index: 2, line: 2 }]]],
  merge_cells: [[["merge_cells", { indices: [1, 2] }], ["merge_cells", { indices: [0, 1] }]]],
  copy_cells: [[["copy_cells", { path: "old.ipynb", from_path: "a.ipynb", section: "Results", index: 2 }]]],
  attach_file: [[["attach_file", { index: 0, file: "dot.svg" }]]],
  tag_cells: [[["tag_cells", { select: "code", add: ["slow"] }]]],
  replace_text: [
    [["replace_text", { old: "rate", new: "tax" }], ["replace_text", { old: "absent", new: "" }]],
    [["replace_text", { ...replaceInFolder[1], dry_run: true }], replaceInFolder, replaceInFolder],
  ],
  rename_symbol: [[["rename_symbol", { old: "df", new: "sales" }], ["rename_symbol", { old: "rate", new: "pd" }]]],
  delete_outputs: [[["delete_outputs"], ["delete_outputs"]]],
  clean_notebook: [[["clean_notebook"], ["clean_notebook", { path: "nbs" }]]],
  edit_cell_metadata: [[["edit_cell_metadata", { index: 1, metadata: { collapsed: true } }]]],
  edit_notebook_metadata: [[["edit_notebook_metadata", { metadata: { title: "Sales" }, merge: true }]]],
  apply_edits: [[
    ["apply_edits", { edits: [{ op: "patch_cell", ...patch[1] }, { op: "delete_cell", index: 5 }] }],
    ["apply_edits", { edits: [{ op: "delete_cell", index: 0 }, { op: "delete_cell", cell_id: "absent" }] }],
    ["apply_edits", { path: "nbs", edits: [{ op: "delete_outputs" }] }],
  ]],
  create_notebook: [[
    ["create_notebook", { path: "new.ipynb", cells: [{ cell_type: "code", source: "y", id: "y" }], dry_run: true }],
    ["create_notebook", { path: "new.ipynb", cells: [{ cell_type: "code", source: "y", id: "y" }] }],
    ["create_notebook", { path: "new.ipynb" }],
    ["create_notebook", { path: "part.ipynb", from_path: "a.ipynb", section: "Results" }],
    ["create_notebook", { path: "script.ipynb", from_path: "script.py" }],
  ]],
  undo_edit: [
    [["undo_edit"], patch, ["undo_edit", { dry_run: true }], ["undo_edit", { steps: 2 }], ["undo_edit", {
      redo: true,
    }]],
    [patchPair, ["undo_edit", { path: "pair.ipynb", dry_run: true }], ["undo_edit", { path: "pair.ipynb" }]],
    [replaceInFolder, ["undo_edit", { path: "nbs", dry_run: true }], ["undo_edit", { path: "nbs" }]],
    [patch, overwrite, ["notebook_rev"], ["undo_edit"], ["undo_edit", { recover: true }]],
    [patch, (box) => box.write(""), ["list_cells"], ["undo_edit", { recover: true }], ["undo_edit", { recover: true }]],
    [patch, ["undo_edit", { to_rev: "0123456789ab" }]],
  ],
  list_history: [[["list_history"], patch, ["delete_outputs"], ["undo_edit"], ["list_history"]]],
  check_notebook: [[["check_notebook"], ["check_notebook", { path: "faulty.ipynb" }], ["check_notebook", {
    path: ".",
  }]]],
  repair_notebook: [
    [["repair_notebook"], ["repair_notebook", { path: "faulty.ipynb" }]],
    [["repair_notebook", { path: "old.ipynb", upgrade: true }]],
    [
      (box) => box.write("# %%\nn = 7\n\n# %%\nprint(n)\n", "pair.py"),
      ["repair_notebook", { path: "pair.ipynb", pair: "notebook", dry_run: true }],
      ["repair_notebook", { path: "pair.ipynb", pair: "notebook" }],
      ["undo_edit", { path: "pair.ipynb", dry_run: true }],
    ],
  ],
  diff_notebook: [[["diff_notebook"], patch, ["diff_notebook"], ["diff_notebook", { other: "old.ipynb" }]]],
  export_notebook: [[
    ["export_notebook", { to: "a.py", dry_run: true }],
    ["export_notebook", { to: "a.py" }],
    ["export_notebook", { to: "a.py" }],
    ["export_notebook", { to: "plots" }],
  ]],
};
