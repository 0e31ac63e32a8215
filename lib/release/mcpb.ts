/** `deno task mcpb [PLATFORM...]`: `dist/nb-edit.mcpb`, with the program and a Deno for each platform. */
import { join } from "node:path";
import { CLIENTS } from "../setup/clients.ts";
import { entryFor } from "../setup/entry.ts";
import { SHARES_VARIABLE } from "../store/shares.ts";
import { selectTools } from "../tools/table.ts";
import { ABOUT, AUTHOR, NAME, REPOSITORY_URL } from "./about.ts";
import { copyProgram, DIST, MCPB_TOOL, run, writeFile } from "./project.ts";

/** By Node's name for each platform, the npm package that holds its Deno. */
const DENO_PACKAGES = new Map([
  ["darwin-arm64", "@deno/darwin-arm64"],
  ["darwin-x64", "@deno/darwin-x64"],
  ["win32-x64", "@deno/win32-x64"],
  ["linux-x64", "@deno/linux-x64-glibc"],
  ["linux-arm64", "@deno/linux-arm64-glibc"],
]);
/** Each adds about 40 MB to every user's download. */
const USUAL_PLATFORMS = ["darwin-arm64", "darwin-x64", "win32-x64", "linux-x64"];

function manifestFor(platforms: readonly string[]): object {
  const launch = { command: "node", args: ["${__dirname}/launcher.cjs"] };
  const entry = entryFor(CLIENTS.get("claude-desktop")!, launch, { roots: ["${user_config.root}"], flags: new Map() });
  return {
    manifest_version: "0.3",
    name: NAME,
    ...ABOUT,
    author: AUTHOR,
    repository: REPOSITORY_URL && { type: "git", url: REPOSITORY_URL },
    server: {
      // As a "binary" it would not start: Claude Desktop unpacks every file without the right to execute it.
      type: "node",
      entry_point: "launcher.cjs",
      mcp_config: { ...entry, env: { [SHARES_VARIABLE]: "${user_config.shares}" } },
    },
    user_config: {
      root: {
        type: "directory",
        title: "Folder of notebooks",
        description: "nb-edit reads and edits notebooks in this folder and below it, and nowhere else.",
        required: true,
      },
      shares: {
        type: "boolean",
        title: "Allow network shares (Windows)",
        description:
          "Needed if the folder is on a share or a mapped drive. nb-edit then has all of Deno's permissions.",
        default: false,
      },
    },
    tools: selectTools("standard").map(({ name, description }) => ({ name, description })),
    compatibility: {
      platforms: [...new Set(platforms.map((platform) => platform.split("-")[0]))],
      runtimes: { node: ">=20" },
    },
  };
}

function addDeno(folder: string, platform: string): void {
  const cwd = join(folder, "deno", platform);
  Deno.mkdirSync(cwd, { recursive: true });
  run("npm", ["pack", "--silent", `${DENO_PACKAGES.get(platform)}@${Deno.version.deno}`], { cwd });
  const [archive] = Deno.readDirSync(cwd);
  run("tar", ["-xzf", archive!.name, "--strip-components=1"], { cwd });
  Deno.removeSync(join(cwd, archive!.name));
}

const platforms = Deno.args.length > 0 ? [...new Set(Deno.args)] : USUAL_PLATFORMS;
if (!platforms.every((platform) => DENO_PACKAGES.has(platform))) {
  console.error(`Usage: deno task mcpb [PLATFORM...]\nPlatforms: ${[...DENO_PACKAGES.keys()].join(", ")}`);
  Deno.exit(2);
}
const folder = Deno.makeTempDirSync({ dir: DIST });
writeFile(join(folder, "manifest.json"), manifestFor(platforms));
copyProgram(folder, "mcpb_launcher.cjs");
for (const platform of platforms) addDeno(folder, platform);
// Packing validates the manifest first.
run(Deno.execPath(), [...MCPB_TOOL, "pack", folder, join(DIST, "nb-edit.mcpb")]);
Deno.removeSync(folder, { recursive: true });
