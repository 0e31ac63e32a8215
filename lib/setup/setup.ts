/** `nb-edit setup`: adds our server to a client's config, or writes the skill. */
import { resolve } from "node:path";
import { badArgument, unlessRefused } from "../base/error.ts";
import { IS_WINDOWS } from "../store/files.ts";
import { isInside, Reach } from "../store/paths.ts";
import { didYouMean } from "../tools/suggest.ts";
import { SERVER_NAME } from "../tools/version.ts";
import { type Client, CLIENTS } from "./clients.ts";
import { type ChoicesReader, type MergedChoices, withEarlierChoices } from "./earlier_choices.ts";
import { type Choices, entryFor, printed, type ServerEntry } from "./entry.ts";
import { lastingFolder } from "./lasting.ts";
import { areSharesChosen, currentLaunch, type Launch } from "./launch.ts";
import { readText, rewriteText } from "./project_file.ts";
import { flagsInSkill, renewedSkill, SKILL_FILE, skillText } from "./skill.ts";

/** Without roots, the working directory is the project's folder. */
export interface SetupRequest extends Choices {
  readonly client: string | undefined;
  readonly print: boolean;
  readonly choicesIn: ChoicesReader;
}

export interface SetupResult {
  /** What `--print` asked for. */
  readonly entry?: string;
  /** What to tell the user. */
  readonly message: string;
}

export const SETUP_HELP = `Usage: nb-edit setup CLIENT|skill|git [--print] [FLAGS]

Adds nb-edit to the MCP config of the project in this folder, or in the first --root. Other entries and
comments stay. --print only shows the entry. The flags of nb-edit --help go into the entry, and a second
run keeps the flags and roots that are there.

Clients:
${[...CLIENTS].map(([name, { file }]) => `  ${name.padEnd(16)}${file ?? "with --print only"}`).join("\n")}

Others:
  skill           ${SKILL_FILE}, for agents that work in a shell
  git             Diffs and merges of notebooks; see nb-edit setup git --help

Example:
  nb-edit setup trae`;

export async function setup(request: SetupRequest): Promise<SetupResult> {
  const client = request.client === "skill" ? undefined : clientOf(request);
  const project = new Reach(request.roots).resolve(".");
  const launch = currentLaunch();
  const firstRoot = client?.knowsWorkspace ? "${workspaceFolder}" : project;
  const choices = { roots: [firstRoot, ...request.roots.slice(1).map((root) => resolve(root))], flags: request.flags };
  const isProjectNamed = request.roots.length > 0;
  const job: SetupJob = {
    launch,
    print: request.print,
    choices,
    choicesAfter: (commandLine, file) =>
      withEarlierChoices(choices, { commandLine, file, project, isProjectNamed, read: request.choicesIn }),
    inProject: (file) => new Reach([]).resolve(resolve(project, file)),
  };
  const { entry, lines } = await (client ? setUpClient(client, job) : setUpSkill(job));
  return { entry, message: [...lines, ...notesOn(launch)].join("\n") };
}

interface SetupJob {
  readonly launch: Launch;
  readonly print: boolean;
  readonly choices: Choices;
  /** The choices together with those of a command line that is stored in a file. */
  readonly choicesAfter: (commandLine: readonly string[], file: string) => MergedChoices;
  /** The real path of one of the project's files. */
  readonly inProject: (file: string) => string;
}

interface SetupOutcome {
  readonly entry?: string;
  readonly lines: readonly string[];
}

async function setUpClient(
  client: Client,
  { launch, print, choices, choicesAfter, inProject }: SetupJob,
): Promise<SetupOutcome> {
  const fresh = entryFor(client, launch, choices);
  const caution = client.refusesSpaces && /\s/.test(fresh.command) ? [spaceAdvice(fresh.command)] : [];
  const steps = [`Next: ${client.nextStep}`, ...client.scriptNotes ?? []];
  const pasting = (entry: ServerEntry): SetupOutcome => ({
    entry: printed(client, entry),
    lines: [...caution, `Put this into ${client.file ?? client.pasteInto}.`, ...steps],
  });
  if (!client.file) return pasting(fresh);

  // No other command needs its parser.
  const { withEntry } = await import("./config_text.ts");
  const file = inProject(client.file);
  const notes: string[] = [];
  const entryAfter = (commandLine: readonly string[]): ServerEntry => {
    const merged = choicesAfter(commandLine, file);
    const [command = fresh.command] = commandLine;
    if (command !== fresh.command) notes.push(`It starts ${fresh.command}, in place of ${command}.`);
    notes.push(...merged.notes);
    return entryFor(client, launch, merged);
  };
  const change = (text: string) => withEntry(text, client.key, SERVER_NAME, entryAfter, file);
  // Pasting must lift no restriction either. But printing is also the way on from a file that cannot be used.
  if (print) return pasting(unlessRefused(() => change(readText(file)).entry) ?? fresh);

  const { entry, isChanged } = await rewriteText(file, change);
  const outcome = isChanged
    ? `Wrote the server ${SERVER_NAME} to ${file}.`
    : `${file} already has ${SERVER_NAME}. Nothing was changed.`;
  const kept = entry.args.join() === fresh.args.join() ? [] : [
    `It keeps the flags that it had, which you can remove there: ${entry.args.slice(launch.args.length).join(" ")}`,
  ];
  return { lines: [outcome, ...kept, ...notes, ...caution, ...steps] };
}

async function setUpSkill({ launch, print, choices, choicesAfter, inProject }: SetupJob): Promise<SetupOutcome> {
  const file = inProject(SKILL_FILE);
  const textAfter = (stored: string): string => skillText(launch, choicesAfter(flagsInSkill(stored), file).flags);
  if (print) {
    const text = unlessRefused(() => textAfter(readText(file))) ?? skillText(launch, choices.flags);
    return { entry: text.trimEnd(), lines: [`Put this into ${SKILL_FILE}, or where your agent keeps skills.`] };
  }
  const { isChanged } = await rewriteText(file, (stored) => ({ text: renewedSkill(stored, textAfter(stored), file) }));
  const outcome = isChanged ? `Wrote ${file}.` : `${file} is up to date. Nothing was changed.`;
  return { lines: [outcome, "Next: Start Gemini CLI or Codex in this folder, and trust the folder when it asks."] };
}

function clientOf({ client: name, print }: SetupRequest): Client {
  const client = CLIENTS.get(name ?? "");
  if (!client) {
    const names = [...CLIENTS.keys(), "skill", "git"];
    const found = name === undefined ? "No client was named." : `Unknown client ${JSON.stringify(name)}.`;
    throw badArgument(`${found}${didYouMean(name ?? "", names)} Use one of: ${names.join(", ")}.`);
  }
  if (client.file || print) return client;
  throw badArgument(`setup does not write ${name}'s config. Run: nb-edit setup ${name} --print`);
}

function spaceAdvice(command: string): string {
  const folder = IS_WINDOWS ? "C:\\tools" : "/usr/local/bin";
  return `Warning: Trae refuses a command with a space in it, and this one has one: ${command}\n` +
    `Move or copy that program to a folder without spaces, such as ${folder}, and put its new path into the entry.`;
}

/** What the user would not expect of the way in which the program is started. */
function notesOn({ command, args }: Launch): string[] {
  const notes = [];
  const folder = lastingFolder();
  if ([command, ...args.slice(-1)].some((path) => isInside(folder, path, IS_WINDOWS))) {
    notes.push(`It starts a copy of the program in ${folder}, which outlives npm's cache. Run setup again to update.`);
  }
  if (areSharesChosen()) notes.push("It has all of Deno's permissions, which network shares take.");
  return notes;
}
