/** `deno task compile [TARGET|all]`: an executable for each target, by default this machine's, and their checksums. */
import { join } from "node:path";
import { PERMISSIONS } from "../lib/setup/launch.ts";
import { sha256 } from "../lib/store/digest.ts";
import { BUNDLE, DIST, run } from "./project.ts";

const TARGETS = ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc"]
  .flatMap((system) => [`x86_64-${system}`, `aarch64-${system}`]);

function nameOf(target: string): string {
  return `nb-edit-${target}${target.includes("windows") ? ".exe" : ""}`;
}

const [wanted = Deno.build.target, ...others] = Deno.args;
if (others.length > 0 || (wanted !== "all" && !TARGETS.includes(wanted))) {
  console.error(`Usage: deno task compile [TARGET|all]\nTargets:\n  ${TARGETS.join("\n  ")}`);
  Deno.exit(2);
}
const targets = wanted === "all" ? TARGETS : [wanted];
for (const target of targets) {
  const flags = ["--no-config", "--no-check", ...PERMISSIONS, "--target", target, "--output", nameOf(target)];
  run(Deno.execPath(), ["compile", ...flags, BUNDLE], { cwd: DIST });
}
const sums = targets.map(nameOf).map((name) => `${sha256([Deno.readFileSync(join(DIST, name))])}  ${name}\n`);
Deno.writeTextFileSync(join(DIST, "SHA256SUMS"), sums.join(""));
