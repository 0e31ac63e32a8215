/** `deno task package`: `dist/nb-edit.tgz`, the npm package. It is the bundle, a launcher and a dependency on Deno. */
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { PERMISSIONS, runFlags, SHARE_PERMISSIONS } from "../setup/launch.ts";
import { SHARES_VARIABLE } from "../store/shares.ts";
import { BUNDLE, DIST, ROOT, run } from "./project.ts";

/** Set in GitHub's workflows. npm checks it against the provenance. */
const repository = Deno.env.get("GITHUB_REPOSITORY");

const MANIFEST = {
  name: config.name,
  version: config.version,
  description: "Edits Jupyter notebooks and changes no other byte: an MCP server and a command line for AI agents",
  keywords: ["jupyter", "notebook", "ipynb", "mcp", "mcp-server", "cli"],
  license: config.license,
  ...repository && { repository: { type: "git", url: `git+https://github.com/${repository}.git` } },
  bin: { "nb-edit": "launcher.cjs", "nb-edit-mcp": "launcher.cjs" },
  engines: { node: ">=20" },
  // Exactly the Deno that ran the checks: the launcher uses a file of that package which no version range promises.
  dependencies: { deno: Deno.version.deno },
  publishConfig: { access: "public" },
};

const LAUNCH = { usual: runFlags(PERMISSIONS), shares: runFlags(SHARE_PERMISSIONS), sharesVariable: SHARES_VARIABLE };

const folder = Deno.makeTempDirSync({ dir: DIST });
Deno.writeTextFileSync(join(folder, "package.json"), JSON.stringify(MANIFEST, null, 2) + "\n");
Deno.writeTextFileSync(join(folder, "launch.json"), JSON.stringify(LAUNCH, null, 2) + "\n");
Deno.copyFileSync(join(ROOT, "lib", "release", "npm_launcher.cjs"), join(folder, "launcher.cjs"));
// Within node_modules, Deno would take a .js file for CommonJS.
Deno.copyFileSync(BUNDLE, join(folder, "nb-edit.mjs"));
for (const name of ["README.md", "LICENSE"]) Deno.copyFileSync(join(ROOT, name), join(folder, name));

run("npm", ["pack", "--silent"], { cwd: folder });
const packed = `${config.name.slice(1).replace("/", "-")}-${config.version}.tgz`;
Deno.renameSync(join(folder, packed), join(DIST, "nb-edit.tgz"));
Deno.removeSync(folder, { recursive: true });
console.log(`Wrote ${join(DIST, "nb-edit.tgz")}`);
