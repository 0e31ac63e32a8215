/** `deno task package`: `dist/nb-edit.tgz`, the npm package. It is the bundle, a launcher and a dependency on Deno. */
import { join } from "node:path";
import { PACKAGE_NAME, VERSION } from "../tools/version.ts";
import { ABOUT, REGISTRY_NAME, REPOSITORY_URL } from "./about.ts";
import { copyProgram, DIST, run, writeFile } from "./project.ts";

const MANIFEST = {
  name: PACKAGE_NAME,
  ...ABOUT,
  // The MCP registry looks for this, as proof that the package and its entry there have one owner.
  mcpName: REGISTRY_NAME,
  repository: REPOSITORY_URL && { type: "git", url: `git+${REPOSITORY_URL}.git` },
  bin: { "nb-edit": "launcher.cjs", "nb-edit-mcp": "launcher.cjs" },
  engines: { node: ">=20" },
  // Exactly the Deno that ran the checks: the launcher uses a file of that package which no version range promises.
  dependencies: { deno: Deno.version.deno },
  publishConfig: { access: "public" },
};

const folder = Deno.makeTempDirSync({ dir: DIST });
writeFile(join(folder, "package.json"), MANIFEST);
copyProgram(folder, "npm_launcher.cjs");

run("npm", ["pack", "--silent"], { cwd: folder });
const packed = `${PACKAGE_NAME.slice(1).replace("/", "-")}-${VERSION}.tgz`;
Deno.renameSync(join(folder, packed), join(DIST, "nb-edit.tgz"));
Deno.removeSync(folder, { recursive: true });
console.log(`Wrote ${join(DIST, "nb-edit.tgz")}`);
