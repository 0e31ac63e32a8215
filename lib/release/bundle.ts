/** `deno task bundle`: the whole program as one file, which needs only Deno. */
import { unicodeEscape } from "../base/unicode_escape.ts";
import { BUNDLE, ROOT, run } from "./project.ts";

// For another platform than the browser, `yaml` would bring in Node's module loader at every start.
const flags = ["--quiet", "--minify", "--platform", "browser", "--output", BUNDLE];
run(Deno.execPath(), ["bundle", "--external", "node:*", ...flags, "main.ts"], { cwd: ROOT });

// One character past ASCII makes the engine hold the whole source at two bytes a character, which costs every start
// more than the libraries that it never loads. The bundler leaves such characters only in patterns, where an escape
// means the same.
const source = Deno.readTextFileSync(BUNDLE);
if (/\\[\x80-\uffff]/.test(source)) {
  throw new Error("A pattern has a backslash before a character past ASCII. Drop it.");
}
Deno.writeTextFileSync(BUNDLE, source.replace(/[\x80-\uffff]/g, unicodeEscape));
