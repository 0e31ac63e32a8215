/** Holds the table of rooms in docs/architecture.md. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../support/places.ts";

const MAY_IMPORT: Record<string, string[]> = {
  "main.ts": ["cli", "mcp", "setup"],
  "mod.ts": ["tools"],
  "release": ["cli", "setup", "tools", "store", "deno.json"],
  "cli": ["tools"],
  "mcp": ["tools"],
  "setup": ["tools", "store"],
  "tools": ["workspace", "formats", "notebook", "json", "text", "store", "deno.json"],
  "workspace": ["formats", "notebook", "json", "text", "store"],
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

Deno.test("imports run one way", () => {
  for (const { file, code } of SOURCES) {
    for (const [, target] of code.matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (target!.startsWith("@modelcontextprotocol")) assert.equal(file, "lib/mcp/server.ts");
      if (!target!.startsWith(".")) continue;
      const [from, to] = [roomOf(file), roomOf(posix.join(posix.dirname(file), target!))];
      assert(from === to || to === "base" || MAY_IMPORT[from]!.includes(to), `${file} imports ${target}`);
      if (from === "tools" && to === "store") assert.match(file, /^lib\/tools\/\w+\.ts$/);
    }
  }
});

Deno.test("the SDK is imported lazily, so that a command never loads it", () => {
  for (const { file, code } of SOURCES) assert.doesNotMatch(code, /import (?!type )[^;]*from "@modelcontext/, file);
});

Deno.test("the JSON core, the notebook model and the tools' handlers touch no file", () => {
  const pure = SOURCES.filter(({ file }) =>
    /^lib\/(base|text|json|python|notebook|formats|tools\/(catalog|view))\//.test(file)
  );
  assert(pure.length > 0);
  for (const { file, code } of pure) assert.doesNotMatch(code, /\bDeno\.|node:fs/, file);
});
