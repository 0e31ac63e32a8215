/** `nb-edit setup CLIENT`: adds our server to a client's config. */
import { isUtf8 } from "node:buffer";
import { dirname, resolve } from "node:path";
import { Content } from "../base/content.ts";
import { badArgument, NbEditError } from "../base/error.ts";
import { createFile, replaceFile } from "../store/commit.ts";
import { IS_WINDOWS, lstatIfPresent } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { Reach } from "../store/paths.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";
import { didYouMean } from "../tools/suggest.ts";
import { SERVER_NAME } from "../tools/version.ts";
import { type Client, CLIENTS } from "./clients.ts";
import { currentLaunch, type Launch } from "./launch.ts";

export interface SetupRequest {
  readonly client: string | undefined;
  readonly help: boolean;
  readonly print: boolean;
  /** The first is the project's folder; without any, the working directory is. */
  readonly roots: readonly string[];
  /** Global flags for the entry, with their values. */
  readonly flags: ReadonlyMap<string, string | undefined>;
}

const HELP = `Usage: nb-edit setup CLIENT [--print] [FLAGS]

Adds nb-edit to the MCP config of the project in this folder, or in the first --root. Other entries and
comments stay. --print only shows the entry. The flags of nb-edit --help go into the entry.

Clients:
${[...CLIENTS].map(([name, { file }]) => `  ${name.padEnd(16)}${file ?? "with --print only"}`).join("\n")}

Example:
  nb-edit setup trae`;

export async function setup(request: SetupRequest): Promise<{ entry?: string; message: string }> {
  if (request.help) return { message: HELP };
  const client = clientOf(request);
  let file = "the config";
  try {
    const reach = new Reach(request.roots);
    const roots = [reach.resolve("."), ...request.roots.slice(1).map((root) => resolve(root))];
    const launch = currentLaunch();
    const entry = entryFor(client, launch, roots, request.flags);
    const caution = client.refusesSpaces && /\s/.test(entry.command) ? [spaceAdvice(entry.command)] : [];
    if (request.print) {
      const where = `Put this into ${client.file ?? client.pasteInto}.`;
      return { entry: printed(client, entry), message: [...caution, `${where} ${client.nextStep}`].join("\n") };
    }
    file = new Reach([]).resolve(resolve(roots[0]!, client.file!));
    let kept: string[] = [];
    const entryAfter = (oldArgs: readonly string[]): Launch => {
      const old = choicesIn(oldArgs);
      const allRoots = roots.length > 1 ? roots : [...roots, ...old.roots.slice(1)];
      const renewed = entryFor(client, launch, allRoots, new Map([...old.flags, ...request.flags]));
      if (renewed.args.join() !== entry.args.join()) {
        kept = [
          `It keeps the flags that it had, which you can remove there: ${
            renewed.args.slice(launch.args.length).join(" ")
          }`,
        ];
      }
      return renewed;
    };
    const outcome = await update(file, client.key, entryAfter);
    return { message: [outcome, ...kept, ...caution, `Next: ${client.nextStep}`].join("\n") };
  } catch (error) {
    if (error instanceof NbEditError) throw error;
    const { code, message } = explain(error, `write ${file}`);
    throw new NbEditError(code, message);
  }
}

export function entryFor(
  client: Client,
  { command, args }: Launch,
  roots: readonly string[],
  given: SetupRequest["flags"],
): Launch & { type?: string } {
  const flags = new Map([["--format", "text"], ...client.tools ? [["--tools", client.tools] as const] : [], ...given]);
  return {
    ...(client.needsType && { type: "stdio" }),
    command,
    args: [
      ...args,
      ...roots.flatMap((root, at) => ["--root", at === 0 && client.knowsWorkspace ? "${workspaceFolder}" : root]),
      ...[...flags].flat().filter((word) => word !== undefined),
    ],
  };
}

/** What the user chose for an earlier entry. Running setup again must not lift --read-only. */
function choicesIn(args: readonly string[]): Pick<SetupRequest, "roots" | "flags"> {
  const words = args.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const flags = new Map<string, string | undefined>();
  words.forEach((word, at) => {
    if (/^--(read-only|no-backup|no-history)$/.test(word) && words[at + 1] !== "false") flags.set(word, undefined);
    else if (/^--(format|tools)$/.test(word) && words[at + 1]) flags.set(word, words[at + 1]);
  });
  return { roots: words.filter((_, at) => words[at - 1] === "--root"), flags };
}

function clientOf({ client: name, print }: SetupRequest): Client {
  const client = CLIENTS.get(name ?? "");
  const names = [...CLIENTS.keys()];
  if (!client) {
    const found = name === undefined ? "No client was named." : `Unknown client ${JSON.stringify(name)}.`;
    throw badArgument(`${found}${didYouMean(name ?? "", names)} Use one of: ${names.join(", ")}.`);
  }
  if (client.file || print) return client;
  throw badArgument(`setup does not write ${name}'s config. Run: nb-edit setup ${name} --print`);
}

/** A JSON string is a TOML string too, except that TOML wants DEL escaped. */
function printed({ key, isToml }: Client, entry: Launch): string {
  if (!isToml) return JSON.stringify({ [key]: { [SERVER_NAME]: entry } }, null, 2);
  const spell = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
  return `[${key}.${SERVER_NAME}]\ncommand = ${spell(entry.command)}\nargs = [${entry.args.map(spell).join(", ")}]`;
}

function spaceAdvice(command: string): string {
  const folder = IS_WINDOWS ? "C:\\tools" : "/usr/local/bin";
  return `Warning: Trae refuses a command with a space in it, and this one has one: ${command}\n` +
    `Move or copy that program to a folder without spaces, such as ${folder}, and run setup again from there.`;
}

/** Returns what happened, in words. */
async function update(file: string, key: string, entryAfter: (oldArgs: readonly string[]) => Launch): Promise<string> {
  // No other command needs its parser.
  const { unusable, withEntry } = await import("./config_text.ts");
  Deno.mkdirSync(dirname(file), { recursive: true });
  return await withLock(file, async () => {
    const old = lstatIfPresent(file) && Snapshot.read(file, { toWrite: true });
    if (old && !isUtf8(old.bytes)) throw unusable(file, "it is not UTF-8");
    const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(old?.bytes);
    const after = withEntry(before, key, SERVER_NAME, entryAfter, file);
    if (after === before) return `${file} already has ${SERVER_NAME}. Nothing was changed.`;
    const content = Content.of(new TextEncoder().encode(after));
    await (old ? replaceFile(old, content, { backup: false }) : createFile(file, content));
    return `Wrote the server ${SERVER_NAME} to ${file}.`;
  });
}
