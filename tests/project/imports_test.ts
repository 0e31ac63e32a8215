/** Holds the table of rooms in docs/architecture.md. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../support/places.ts";

const MAY_IMPORT: Record<string, string[]> = {
  "main.ts": ["cli"],
  "mod.ts": ["tools"],
  "release": ["cli", "setup", "tools", "store", "deno.json"],
  "cli": ["mcp", "setup", "tools", "git"],
  "mcp": ["jupyter", "review", "tools"],
  "setup": ["tools", "store", "git"],
  "tools": ["review", "git", "workspace", "formats", "notebook", "json", "text", "store", "deno.json"],
  "workspace": ["git", "jupyter", "formats", "notebook", "json", "text", "store"],
  "review": ["notebook", "json", "text"],
  "git": ["text"],
  "jupyter": ["notebook", "json", "text", "store"],
  "formats": ["notebook", "json", "text"],
  "notebook": ["json", "python", "text"],
  "python": ["text"],
  "json": ["text"],
  "text": [],
  "store": [],
  "base": [],
};

const roomOf = (file: string) => file.replace(/^lib\//, "").split("/")[0]!;
const inLib = readdirSync(join(ROOT, "lib"), { recursive: true }) as string[];
const SOURCES = [
  "main.ts",
  ...inLib.filter((name) => name.endsWith(".ts")).map((name) => "lib/" + name.replaceAll("\\", "/")),
]
  .map((file) => ({ file, code: Deno.readTextFileSync(join(ROOT, file)).replace(/\/\*\*[^]*?\*\//g, "") }));

/** The files of ours that a file imports, for their types too. */
function importsOf({ file, code }: { file: string; code: string }): string[] {
  const targets = Array.from(code.matchAll(/(?:from |import |import\()"(\.[^"]+\.ts)"/g), ([, target]) => target!);
  return targets.map((target) => posix.join(posix.dirname(file), target));
}

/** Each cycle among the groups of files that `groupOf` names, with the imports that make it. */
function cyclesAmong(groupOf: (file: string) => string): string[][] {
  const edges = new Map<string, Map<string, string>>();
  for (const source of SOURCES) {
    const from = groupOf(source.file);
    if (!edges.has(from)) edges.set(from, new Map());
    for (const target of importsOf(source)) {
      if (groupOf(target) !== from) edges.get(from)!.set(groupOf(target), `${source.file} imports ${target}`);
    }
  }
  const cycles: string[][] = [];
  const finished = new Set<string>();
  const visit = (path: string[], imports: string[]) => {
    for (const [next, reason] of edges.get(path.at(-1)!) ?? []) {
      if (path.includes(next)) cycles.push([...imports.slice(path.indexOf(next)), reason]);
      else if (!finished.has(next)) visit([...path, next], [...imports, reason]);
    }
    finished.add(path.at(-1)!);
  };
  for (const start of edges.keys()) if (!finished.has(start)) visit([start], []);
  return cycles;
}

Deno.test("no files import each other in a cycle", () => {
  assert.deepEqual(cyclesAmong((file) => file), []);
});

// The files at the top of a room count one by one: some serve its sub-rooms, and others gather them.
Deno.test("no sub-rooms import each other in a cycle", () => {
  assert.deepEqual(cyclesAmong((file) => /^lib\/\w+\/\w+\//.exec(file)?.[0] ?? file), []);
});

Deno.test("no type name is declared in two files", () => {
  const declarations = SOURCES.flatMap(({ file, code }) =>
    Array.from(
      code.matchAll(/^(?:export )?(?:abstract )?(?:interface|type|class|enum) (\w+)/gm),
      ([, name]) => ({ name, file }),
    )
  );
  const repeated = [...Map.groupBy(declarations, ({ name }) => name).values()].filter((places) => places.length > 1);
  assert(declarations.length > 100);
  assert.deepEqual(repeated, []);
});

Deno.test("imports run one way", () => {
  for (const { file, code } of SOURCES) {
    for (const [, target] of code.matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (target!.startsWith("@modelcontextprotocol")) assert.equal(file, "lib/mcp/server.ts");
      if (!target!.startsWith(".")) continue;
      const [from, to] = [roomOf(file), roomOf(posix.join(posix.dirname(file), target!))];
      assert(from === to || to === "base" || MAY_IMPORT[from]!.includes(to), `${file} imports ${target}`);
      if (from === "tools" && (to === "store" || to === "git")) assert.match(file, /^lib\/tools\/\w+\.ts$/);
    }
  }
});

Deno.test("the SDK is imported lazily, so that a command never loads it", () => {
  for (const { file, code } of SOURCES) assert.doesNotMatch(code, /import (?!type )[^;]*from "@modelcontext/, file);
});

Deno.test("the JSON core, the notebook model and the tools' handlers touch no file", () => {
  const pure = SOURCES.filter(({ file }) =>
    /^lib\/(base|text|json|python|notebook|formats|review|tools\/(catalog|view))\//.test(file)
  );
  assert(pure.length > 0);
  for (const { file, code } of pure) assert.doesNotMatch(code, /\bDeno\.|node:fs/, file);
});
