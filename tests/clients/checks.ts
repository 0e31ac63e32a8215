// deno-lint-ignore-file no-explicit-any
/** `deno task test:clients`: real clients, taken through each step that `setup` names, with a scripted model. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { spell } from "../../lib/base/words.ts";
import { INSTRUCTIONS, selectTools } from "../../lib/tools/table.ts";
import { ROOT } from "../support/places.ts";
import { Project } from "./project.ts";
import { geminiAnswer, messagesAnswer, responsesAnswer, ScriptedModel } from "./scripted_model.ts";

const TOOL_NAMES = selectTools("standard").map(({ name }) => name).sort();
const EDIT = { path: "a.ipynb", index: 0, source: "Edited by a client" };
const SKILL = ".agents/skills/nb-edit/SKILL.md";
const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
};

/** What came of asking a client for the edit. */
interface Turn {
  /** Ours among the tools that the model was offered. */
  tools: string[];
  /** The model's first request, and the client's reply to its call, as JSON. */
  prompt: string;
  reply: string;
  output: string;
}

const oursAmong = (names: string[], prefix: string) =>
  names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length)).sort();

function assertEdited(project: Project, { tools, reply, output }: Turn): void {
  assert.deepEqual(tools, TOOL_NAMES, output);
  assert.match(reply, /Saved/);
  assert.equal(project.sources()[0], EDIT.source);
  assert.deepEqual(project.data().cells.slice(1), JSON.parse(project.original).cells.slice(1));
}

async function askGemini(project: Project, ...flags: string[]): Promise<Turn> {
  const prefix = "mcp_notebook-edit_";
  await using model = new ScriptedModel(/:streamGenerateContent$/, [
    geminiAnswer({ functionCall: { name: prefix + "edit_cell", args: EDIT } }),
    geminiAnswer({ text: "Done." }),
  ]);
  // With a model named, no request goes to choosing one.
  const words = [...flags, "--model", "gemini-2.5-flash", "--prompt", "Edit the notebook."];
  const output = await project.runClient("gemini", words, {
    GEMINI_API_KEY: "unused",
    GOOGLE_GEMINI_BASE_URL: model.url,
  });
  const [first, second] = model.requests;
  return {
    tools: oursAmong(first?.tools[0].functionDeclarations.map(({ name }: any) => name) ?? [], prefix),
    prompt: JSON.stringify(first),
    reply: JSON.stringify(second?.contents.at(-1)),
    output,
  };
}

Deno.test("Gemini CLI", async (t) => {
  using project = new Project();
  project.writeAtHome(".gemini/settings.json", JSON.stringify(GEMINI_SETTINGS));
  const advice = project.setup("gemini").stdout;
  project.setup("skill");

  await t.step("does nothing until the folder is trusted", async () => {
    assert.match(advice, /trust the folder/);
    const { tools, output } = await askGemini(project);
    assert.deepEqual(tools, []);
    assert.match(output, /not running in a trusted directory/);
  });

  await t.step("then finds the skill, but offers no tool that it would have to ask about", async () => {
    // What its dialog stores.
    project.writeAtHome(".gemini/trustedFolders.json", JSON.stringify({ [project.folder]: "TRUST_FOLDER" }));
    const { tools, prompt } = await askGemini(project);
    assert(prompt.includes(SKILL));
    assert.deepEqual(tools, []);
    assert(project.read() === project.original);
  });

  await t.step("with the approval that setup names, lists the tools and makes an edit", async () => {
    const config = project.data(".gemini/settings.json");
    Object.assign(config.mcpServers["notebook-edit"], JSON.parse(`{${/add (.*) to the entry/.exec(advice)![1]}}`));
    project.write(JSON.stringify(config), ".gemini/settings.json");
    assertEdited(project, await askGemini(project));
  });
});

Deno.test("Gemini CLI validates and installs the extension, and then has its skill and makes an edit", async () => {
  using project = new Project();
  project.providePackage();
  const extension = join(ROOT, "dist", "nb-edit-gemini");
  project.writeAtHome(".gemini/settings.json", JSON.stringify(GEMINI_SETTINGS));
  const trusted = { [project.folder]: "TRUST_FOLDER", [extension]: "TRUST_FOLDER" };
  project.writeAtHome(".gemini/trustedFolders.json", JSON.stringify(trusted));
  assert.match(await project.runClient("gemini", ["extensions", "validate", extension]), /successfully validated/);
  assert.match(await project.runClient("gemini", ["extensions", "install", extension, "--consent"]), /installed/);
  const turn = await askGemini(project, "--approval-mode", "yolo");
  assertEdited(project, turn);
  assert(turn.prompt.includes("skills/nb-edit/SKILL.md"));
});

Deno.test("Claude Code validates and installs the plugin, and then has its skill and makes an edit", async () => {
  using project = new Project();
  project.providePackage();
  const plugin = join(ROOT, "dist", "nb-edit-claude-code");
  assert.match(await project.runClient("claude", ["plugin", "validate", plugin]), /Validation passed/);
  await project.runClient("claude", ["plugin", "marketplace", "add", plugin]);
  assert.match(await project.runClient("claude", ["plugin", "install", "nb-edit@nb-edit"]), /Successfully installed/);

  const prefix = "mcp__plugin_nb-edit_notebook-edit__";
  const call = { name: prefix + "edit_cell", input: EDIT };
  // Claude Code shows its model no MCP tool at first. The search waits for a server that is still starting.
  const search = { name: "ToolSearch", input: { query: "notebook-edit", max_results: 50 } };
  await using model = new ScriptedModel(/\/messages$/, [
    messagesAnswer(search),
    messagesAnswer(call),
    messagesAnswer(),
  ]);
  const output = await project.runClient("claude", ["--print", "Edit the notebook.", "--allowedTools", call.name], {
    ANTHROPIC_API_KEY: "unused",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  });
  const [prompt, found, reply] = model.requests.map((request) => JSON.stringify(request));
  const tools = oursAmong([...new Set(found?.match(/[\w-]+/g))], prefix);
  assertEdited(project, { tools, prompt: prompt!, reply: reply!, output });
  assert(prompt!.includes("nb-edit:nb-edit"));
});

/** Codex shows its model no MCP tool at first. The model finds and calls them in a script. */
async function askCodex(project: Project, userConfig: string): Promise<Turn> {
  const prefix = "mcp__notebook_edit__";
  const script = (id: string, input: string) =>
    responsesAnswer({ type: "custom_tool_call", call_id: id, namespace: "functions", name: "exec", input });
  await using model = new ScriptedModel(/\/responses$/, [
    script("list", 'text(ALL_TOOLS.map(({ name }) => name).join(" "))'),
    script("edit", `text(await tools.${prefix}edit_cell(${JSON.stringify(EDIT)}))`),
    responsesAnswer({ type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }),
  ]);
  project.writeAtHome(
    ".codex/config.toml",
    `model_provider = "scripted"
    model_providers.scripted = { name = "scripted", base_url = "${model.url}/v1", wire_api = "responses" }
    ${userConfig}`,
  );
  const output = await project.runClient("codex", ["exec", "Edit the notebook."]);
  assert.equal(model.requests.length, 3, output);
  const replyTo = (id: string) =>
    JSON.stringify(model.requests[2].input.find((item: any) => item.call_id === id && item.output).output);
  return {
    tools: oursAmong(replyTo("list").match(/\w+/g)!, prefix),
    prompt: JSON.stringify(model.requests[0]),
    reply: replyTo("edit"),
    output,
  };
}

Deno.test("Codex", async (t) => {
  using project = new Project();
  const { stdout: entry, stderr: advice } = project.setup("codex", "--print");
  const [approval, waiting] = Array.from(advice.matchAll(/add (.*) to the entry/g), ([, line]) => `${line}\n`);
  project.write(entry + waiting, /Put this into (\S+)\./.exec(advice)![1]);
  project.setup("skill");
  // What its dialog stores.
  const trust = `projects.${JSON.stringify(project.folder)}.trust_level = "trusted"`;

  await t.step("ignores the entry until the folder is trusted", async () => {
    assert.match(advice, /trust the folder/);
    assert.deepEqual((await askCodex(project, "")).tools, []);
  });

  await t.step("then lists the tools, the skill and our instructions, but cancels an edit", async () => {
    const { tools, prompt, reply } = await askCodex(project, trust);
    assert.deepEqual(tools, TOOL_NAMES);
    assert(prompt.includes("nb-edit/SKILL.md"));
    assert(prompt.includes(JSON.stringify(spell(INSTRUCTIONS).slice(0, 240)).slice(1, -1)));
    assert.match(reply, /cancel|reject|approval/i);
    assert(project.read() === project.original);
  });

  await t.step("with the approval that setup names, makes an edit", async () => {
    project.write(entry + waiting + approval, ".codex/config.toml");
    assertEdited(project, await askCodex(project, trust));
  });
});
