// deno-lint-ignore-file no-explicit-any
/** `deno task test:clients`: real clients, taken through each step that `setup` names, with a scripted model. */
import assert from "node:assert/strict";
import { spell } from "../../lib/base/words.ts";
import { INSTRUCTIONS, selectTools } from "../../lib/tools/table.ts";
import { Project } from "./project.ts";
import { geminiAnswer, responsesAnswer, ScriptedModel } from "./scripted_model.ts";

const TOOL_NAMES = selectTools("standard").map(({ name }) => name).sort();
const EDIT = { path: "a.ipynb", index: 0, source: "Edited by a client" };
const SKILL = ".agents/skills/nb-edit/SKILL.md";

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
  assert(project.read("a.ipynb.bak") === project.original);
}

async function askGemini(project: Project): Promise<Turn> {
  const prefix = "mcp_notebook-edit_";
  await using model = new ScriptedModel(/:streamGenerateContent$/, [
    geminiAnswer({ functionCall: { name: prefix + "edit_cell", args: EDIT } }),
    geminiAnswer({ text: "Done." }),
  ]);
  // With a model named, no request goes to choosing one.
  const output = await project.runClient("gemini", ["--model", "gemini-2.5-flash", "--prompt", "Edit the notebook."], {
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
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
  };
  project.writeAtHome(".gemini/settings.json", JSON.stringify(settings));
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
