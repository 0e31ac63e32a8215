/** `deno task compile [TARGET|all]`: the executables of each target, by default this machine's, and their checksums. */
import { join } from "node:path";
import { PERMISSIONS, QUIET, SHARE_PERMISSIONS } from "../setup/launch.ts";
import { sha256 } from "../store/digest.ts";
import { SHARES_EXECUTABLE_SUFFIX } from "../store/shares.ts";
import { BUNDLE, DIST, run } from "./project.ts";

const TARGETS = ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc"]
  .flatMap((system) => [`x86_64-${system}`, `aarch64-${system}`]);

interface Build {
  readonly name: string;
  readonly flags: readonly string[];
}

/** Permissions are fixed here, so Windows has a second executable for those who choose network shares. */
function buildsOf(target: string): Build[] {
  const build = (suffix: string, permissions: readonly string[]): Build => ({
    name: `nb-edit-${target}${suffix}`,
    flags: [QUIET, ...permissions, "--target", target],
  });
  if (!target.includes("windows")) return [build("", PERMISSIONS)];
  return [build(".exe", PERMISSIONS), build(SHARES_EXECUTABLE_SUFFIX, SHARE_PERMISSIONS)];
}

const [wanted = Deno.build.target, ...others] = Deno.args;
if (others.length > 0 || (wanted !== "all" && !TARGETS.includes(wanted))) {
  console.error(`Usage: deno task compile [TARGET|all]\nTargets:\n  ${TARGETS.join("\n  ")}`);
  Deno.exit(2);
}
const builds = (wanted === "all" ? TARGETS : [wanted]).flatMap(buildsOf);
for (const { name, flags } of builds) {
  run(Deno.execPath(), ["compile", "--no-config", "--no-check", ...flags, "--output", name, BUNDLE], { cwd: DIST });
}
const sums = builds.map(({ name }) => `${sha256(Deno.readFileSync(join(DIST, name)))}  ${name}\n`);
Deno.writeTextFileSync(join(DIST, "SHA256SUMS"), sums.join(""));
