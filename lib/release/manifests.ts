/** `deno task manifests`: the MCP registry's entry, a plugin for Claude Code and an extension for Gemini CLI. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS } from "../setup/clients.ts";
import { entryFor } from "../setup/entry.ts";
import { skillText } from "../setup/skill.ts";
import { PACKAGE_NAME, SERVER_NAME, VERSION } from "../tools/version.ts";
import { ABOUT, AUTHOR, NAME, REGISTRY_NAME, REPOSITORY_URL } from "./about.ts";
import { DIST, ROOT, run, writeFile } from "./project.ts";

/** All three start the npm package, in the version that their skill describes. */
const LAUNCH = { command: "npx", args: ["-y", `${PACKAGE_NAME}@${VERSION}`] };
const { description, version } = ABOUT;

/** `root` is the client's variable for the project's folder. */
function serversFor(client: string, root: string): object {
  return { [SERVER_NAME]: entryFor(CLIENTS.get(client)!, LAUNCH, { roots: [root], flags: new Map() }) };
}

/** Writes the folder with the skill in it, and the same as an archive for a release. */
function writePlugin(name: string, files: Record<string, object>): void {
  const folder = join(DIST, name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of Object.entries(files)) writeFile(join(folder, path), content);
  writeFile(join(folder, "skills", NAME, "SKILL.md"), skillText(LAUNCH, new Map()));
  Deno.copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  run("tar", ["-czf", `${name}.tar.gz`, "-C", name, "."], { cwd: DIST });
}

writeFile(join(DIST, "server.json"), {
  $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
  name: REGISTRY_NAME,
  title: NAME,
  description,
  version,
  repository: REPOSITORY_URL && { url: REPOSITORY_URL, source: "github" },
  packages: [{
    registryType: "npm",
    identifier: PACKAGE_NAME,
    version,
    transport: { type: "stdio" },
    packageArguments: [
      { type: "named", name: "--root", description: "The folder of notebooks", format: "filepath", isRequired: true },
      { type: "named", name: "--format", value: "text" },
    ],
  }],
});

writePlugin("nb-edit-claude-code", {
  ".claude-plugin/plugin.json": { name: NAME, ...ABOUT, author: AUTHOR, repository: REPOSITORY_URL },
  // Claude Code installs only from a marketplace, so the folder is one, with itself as its only plugin.
  ".claude-plugin/marketplace.json": {
    name: NAME,
    description,
    owner: AUTHOR,
    plugins: [{ name: NAME, description, source: "./" }],
  },
  ".mcp.json": { mcpServers: serversFor("claude-code", "${CLAUDE_PROJECT_DIR}") },
});

writePlugin("nb-edit-gemini", {
  "gemini-extension.json": { name: NAME, version, description, mcpServers: serversFor("gemini", "${workspacePath}") },
});

console.log(`Wrote server.json, nb-edit-claude-code and nb-edit-gemini in ${DIST}`);
