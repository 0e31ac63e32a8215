// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const kernel = (name: string, language?: string) => ({ kernelspec: { name, display_name: name, language } });
const info = (name: string) => ({ language_info: { name } });
const marked = (source: string, metadata: object) => code(source, { metadata });
const R_CODE = "f <- function(x) {\n  x %in% 1:3\n}";
const SQL = "SELECT a FROM b";

/** Each as `code@index`; `undefined` if the notebook was not analysed. */
async function codeProblems(box: Sandbox): Promise<string[] | undefined> {
  return (await box.call("check_notebook")).code_problems?.map(({ code, index }: any) => `${code}@${index}`);
}

Deno.test("a kernel's name decides the language, then language_info, then the kernel's word", async () => {
  const cases: [object, boolean][] = [
    [{ ...kernel("synapse_pyspark", "Python"), ...info("r") }, false],
    [{ ...kernel("synapse_pyspark", "Python"), ...info("scala") }, false],
    [{ ...kernel("synapse_pyspark", "Python"), ...info("python") }, true],
    [{ ...kernel("jupyter", "Jupyter"), ...info("python") }, true],
    [{ ...kernel("jupyter", "Jupyter"), microsoft: { language: "python" } }, true],
    [{ ...kernel("julia-1.10", "python"), ...info("python") }, false],
    [{ ...kernel("python3", "R"), ...info("R") }, true],
    [{ ...kernel("sagemath-10.2", "sage"), ...info("python") }, false],
    [kernel("pysparkkernel"), true],
    [kernel("my-env"), false],
  ];
  for (const [metadata, isPython] of cases) {
    using box = new Sandbox(notebook(["missing"], { metadata }));
    assert.deepEqual(await codeProblems(box), isPython ? ["undefined_name@0"] : undefined, JSON.stringify(metadata));
  }
});

Deno.test("R is no faulty Python after the kernel is changed to ir, nor after the repair", async () => {
  using box = new Sandbox(notebook([R_CODE], { metadata: { ...kernel("python3", "python"), ...info("python") } }));
  await box.call("edit_notebook_metadata", { metadata: { kernelspec: { name: "ir" } }, merge: true });
  assert.equal(await codeProblems(box), undefined);
  await box.call("repair_notebook");
  assert.equal(await codeProblems(box), undefined);
  assert.equal((await box.call("insert_cell", { index: 1, cell_type: "code", source: R_CODE })).warnings, undefined);
});

Deno.test("cells that alone name their language are analysed, and may use a SQL cell's result", async () => {
  const cells = [
    marked(SQL, { language: "sql", name: "orders" }),
    marked("x = 1", { language: "python" }),
    marked("def", { language: "python" }),
  ];
  for (const metadata of [kernel("streamlit"), info("sql"), {}]) {
    using box = new Sandbox(notebook(cells, { metadata }));
    assert.deepEqual(await codeProblems(box), ["python_syntax@2"]);
    assert.equal((await box.call("edit_cell", { index: 1, source: "orders.show()" })).warnings, undefined);
  }
  using box = new Sandbox(notebook([R_CODE, cells[2]], { metadata: kernel("ir") }));
  assert.deepEqual(await codeProblems(box), ["python_syntax@1"]);
});

Deno.test("any editor's mark takes a cell out of a Python notebook's analysis", async () => {
  const marks = [
    { microsoft: { language: "sparksql" } },
    { polyglot_notebook: { kernelName: "sql-sales" } },
    { dotnet_interactive: { language: "sql" } },
    { vscode: { languageId: "sql" } },
    { language: "sql" },
  ];
  using box = new Sandbox(notebook([...marks.map((mark) => marked(SQL, mark)), SQL], { metadata: kernel("python3") }));
  assert.deepEqual(await codeProblems(box), ["python_syntax@5"]);
});

Deno.test("a new code cell gets the usual mark, where every code cell has one", async () => {
  const fabric = (language: string) => ({ microsoft: { language, language_group: "synapse_pyspark" } });
  const inserted = async (cells: object[], metadata: object, cell: object = {}) => {
    using box = new Sandbox(notebook(cells, { metadata }));
    await box.call("insert_cells", { index: 0, cells: [{ cell_type: "code", source: "x = 1", ...cell }] });
    return box.data().cells[0].metadata;
  };
  const cells = [markdown("# T"), marked(SQL, fabric("sparksql")), marked("a = 1", { ...fabric("python"), name: "n" })];
  assert.deepEqual(await inserted(cells, info("python")), fabric("python"));
  assert.deepEqual(await inserted([...cells, cells[1]], {}), fabric("sparksql"));
  assert.deepEqual(await inserted(cells, info("python"), { metadata: { tags: ["t"] } }), {
    ...fabric("python"),
    tags: ["t"],
  });
  assert.deepEqual(await inserted(cells, info("python"), { metadata: fabric("r") }), fabric("r"));
  assert.deepEqual(await inserted(cells, info("python"), { cell_type: "markdown" }), {});
  assert.deepEqual(await inserted([...cells, code("b = 1")], info("python")), {});
  assert.deepEqual(await inserted([marked(SQL, { vscode: { languageId: "sql" } })], info("python")), {});
  assert.deepEqual(await inserted([], info("python")), {});
});
