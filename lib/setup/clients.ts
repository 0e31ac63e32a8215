/** Where each MCP client keeps its servers, and what it needs from ours. */

export interface Client {
  /** From the project's folder. Absent where setup only prints the entry. */
  readonly file?: string;
  /** Where the user should put a printed entry, if not in `file`. */
  readonly pasteInto?: string;
  readonly key: string;
  readonly isToml?: boolean;
  /** Whether it fills in `${workspaceFolder}`, which keeps the entry right when the project moves. */
  readonly knowsWorkspace?: boolean;
  readonly needsType?: boolean;
  readonly refusesSpaces?: boolean;
  readonly tools?: string;
  /** The bytes of a reply that it is known to pass to its model whole, if that is more than the default. */
  readonly pageSize?: number;
  readonly nextStep: string;
  /** What its entry needs when it runs from a script. That is the user's choice, so setup only tells of it. */
  readonly scriptNotes?: readonly string[];
}

export const CLIENTS: ReadonlyMap<string, Client> = new Map<string, Client>([
  ["trae", {
    file: ".trae/mcp.json",
    key: "mcpServers",
    knowsWorkspace: true,
    refusesSpaces: true,
    // Trae keeps 8,000 characters of tool descriptions over all servers.
    tools: "core",
    nextStep:
      "In Trae, open Settings > MCP and switch on project-level MCP. Then ask an agent with MCP tools about a notebook.",
  }],
  ["vscode", {
    file: ".vscode/mcp.json",
    key: "servers",
    knowsWorkspace: true,
    needsType: true,
    nextStep: 'In VS Code, run "MCP: List Servers" from the command palette and start notebook-edit.',
  }],
  ["cursor", {
    file: ".cursor/mcp.json",
    key: "mcpServers",
    knowsWorkspace: true,
    nextStep: "In Cursor, open the MCP page of the settings and switch notebook-edit on.",
  }],
  ["claude-code", {
    file: ".mcp.json",
    key: "mcpServers",
    // Claude Code takes about 25,000 tokens a reply, and a table of numbers has a token for every two bytes or less.
    pageSize: 40_000,
    nextStep: "Start claude in this folder and approve notebook-edit when it asks. /mcp shows its state.",
  }],
  ["gemini", {
    file: ".gemini/settings.json",
    key: "mcpServers",
    nextStep: "Start gemini in this folder and trust the folder when it asks; until then it ignores the entry. " +
      "/mcp shows the state of notebook-edit.",
    scriptNotes: [
      'gemini -p cannot ask for approval, so there the tools work only if you add "trust": true to the entry.',
    ],
  }],
  ["codex", {
    pasteInto: ".codex/config.toml",
    key: "mcp_servers",
    isToml: true,
    // Codex takes about 10,000 tokens a reply.
    pageSize: 16_000,
    nextStep: "Start codex in this folder and trust the folder when it asks; until then it ignores the entry.",
    scriptNotes: [
      "codex exec cannot ask for approval, so there it cancels edits unless you add " +
      'default_tools_approval_mode = "approve" to the entry.',
      "On a busy machine it may also begin before the tools are there, unless you add required = true to the entry.",
    ],
  }],
  ["claude-desktop", {
    pasteInto: "claude_desktop_config.json (Settings > Developer > Edit Config)",
    key: "mcpServers",
    nextStep: "Restart Claude Desktop.",
  }],
]);
