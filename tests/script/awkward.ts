/** Cells made of what the percent format treats specially. */
import { code, markdown } from "../support/fixtures.ts";
import type { Random } from "../support/random.ts";

export const KERNEL = { display_name: "Python 3", language: "python", name: "python3" };

const LINES = [
  ...[
    "x = 1",
    "y = 2",
    "def f():",
    "    return 1",
    "class A: pass",
    "@decorated",
    "",
    "",
    "  ",
    "# comment",
    "#",
    "é ✓",
  ],
  ...[
    "%time x",
    "# %time x",
    "  !ls -l \\",
    "a = !ls",
    "len?",
    "# Why?",
    "ls",
    "cat = 1",
    "%env A # noescape",
    "# # +",
  ],
  ...["%%bash", "%%time", "%%R -i df", "%%python", "# %%", "# %% [markdown]", "%% mermaid", "# In[3]:", "---"],
  ...['s = """', '"""', "'''one'''", '"\\\\" + """', "# '''", "a\\b", "a\rb", "a\fb", "a\u2028b"],
];

const METADATA = [
  ...Array(8).fill({}),
  { tags: ["parameters", "é"] },
  { tags: [] },
  { tags: ["active-ipynb"] },
  { title: "A title", collapsed: true, cell_depth: 1 },
  { slideshow: { slide_type: "" }, editable: false, "odd key": 1, ratio: 0.5 },
  { lines_to_next_cell: 2 },
  { run_control: { frozen: true } },
  { language: "sql" },
];

export function awkwardSource(random: Random): string {
  return Array.from({ length: random.below(5) }, () => random.pick(LINES)).join("\n");
}

export function awkwardCell(random: Random) {
  const [source, metadata] = [awkwardSource(random), random.pick(METADATA)];
  const kind = random.below(8);
  if (kind < 5) return code(source, { metadata });
  if (kind < 7) return markdown(source, { metadata });
  if (random.below(2) === 0) return markdown("---\ntitle: Mine\n---", { cell_type: "raw" });
  return markdown(source, { metadata, cell_type: "raw" });
}
