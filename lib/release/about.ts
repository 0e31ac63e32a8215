/** What every package and manifest says of the program. */
import config from "../../deno.json" with { type: "json" };

export const NAME = "nb-edit";

/** Set in GitHub's workflows, as OWNER/NAME. npm checks it against the provenance. */
const repository = Deno.env.get("GITHUB_REPOSITORY");
const scope = config.name.slice(1, config.name.indexOf("/"));
const owner = repository?.split("/")[0] ?? scope;

export const REPOSITORY_URL: string | undefined = repository && `https://github.com/${repository}`;
export const AUTHOR = { name: owner };

/** The MCP registry lets a workflow publish only under the name of its repository's owner. */
export const REGISTRY_NAME = `io.github.${owner}/${NAME}`;

export const ABOUT = {
  version: config.version,
  // The MCP registry takes at most 100 characters.
  description: "Edits Jupyter notebooks and changes no other byte: an MCP server and a command line for AI agents",
  keywords: ["jupyter", "notebook", "ipynb", "mcp", "mcp-server", "cli"],
  license: config.license,
};
