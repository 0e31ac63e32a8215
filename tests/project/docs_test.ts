import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { reference, REFERENCE_PATH } from "../../lib/release/reference.ts";
import { ROOT } from "../support/places.ts";

const read = (path: string) => Deno.readTextFileSync(path);
const filesIn = (folder: string, extension: string) =>
  (readdirSync(join(ROOT, folder), { recursive: true }) as string[])
    .filter((name) => name.endsWith(extension)).map((name) => join(ROOT, folder, name));
const PAGES = [join(ROOT, "README.md"), ...filesIn("docs", ".md")];

Deno.test("the tool reference is what `deno task docs` writes", () => {
  assert.equal(read(REFERENCE_PATH), reference());
});

Deno.test("every link in the manual leads to a page and a heading", () => {
  const anchorsOf = (page: string) =>
    Array.from(
      read(page).matchAll(/^#+ (.*)/gm),
      ([, text]) => text.toLowerCase().replace(/[`,.]/g, "").replaceAll(" ", "-"),
    );
  for (const page of PAGES) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert(existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

Deno.test("every test that the guarantees name exists", () => {
  const names = read(join(ROOT, "docs", "guarantees.md")).match(/\w+\/\w+_test\.ts/g)!;
  assert.deepEqual(names.filter((name) => !existsSync(join(ROOT, "tests", name))), []);
});

Deno.test("every error and problem code is in the manual", () => {
  const manual = PAGES.map(read).join();
  const source = filesIn("lib", ".ts").map(read).join();
  const made = /(?:new NbEditError\(|report\(\s*"(?:error|warning)",)\s*"(\w+)"/g;
  const codes = new Set(Array.from(source.matchAll(made), ([, code]) => code));
  assert(codes.size > 50);
  assert.deepEqual([...codes].filter((code) => !manual.includes(`\`${code}\``)), []);
});

Deno.test("every code of the union is in the manual, and is raised somewhere", () => {
  const union = join(ROOT, "lib", "base", "error_codes.ts");
  const manual = PAGES.map(read).join();
  const source = filesIn("lib", ".ts").filter((file) => file !== union).map(read).join();
  const codes = Array.from(read(union).matchAll(/"(\w+)"/g), ([, code]) => code);
  assert.deepEqual(codes.filter((code) => !manual.includes(`\`${code}\``)), []);
  assert.deepEqual(codes.filter((code) => !source.includes(`"${code}"`) && !/^nothing_to_(un|re)do$/.test(code)), []);
});
