/** Git's long-running filter protocol, in which one process cleans every notebook of a git command. */
import { Buffer } from "node:buffer";
import { badArgument } from "../../base/error.ts";
import { spell } from "../../base/words.ts";
import { filtered } from "../../tools/catalog/clean.ts";
import { cliDialect } from "../names.ts";
import { printSafely, writeBytes } from "../terminal.ts";
import type { Command } from "./command.ts";

/** A packet starts with its length, in this many hex digits that count themselves. A length of 0 ends a list. */
const HEADER = 4;
const LARGEST_PAYLOAD = 65_516;
const END_OF_LIST = Buffer.from("0000");

export const gitFilterCommand: Command = { name: "git-filter", usage: "nb-edit git-filter", run: serveGitFilter };

/** Returns when git closes our input. */
function serveGitFilter(): void {
  const greeting = Deno.stdin.isTerminal() ? undefined : readLines();
  if (greeting?.[0] !== "git-filter-client" || !greeting.includes("version=2")) throw notGit();
  send(lines("git-filter-server", "version=2"));
  readLines();
  send(lines("capability=clean"));

  for (let request = readLines(); request; request = readLines()) {
    const content = readList();
    if (!content) throw notGit();
    const given = Buffer.concat(content);
    const { bytes, warning } = request.includes("command=clean") ? filtered(given) : { bytes: given };
    if (warning) {
      const path = request.find((line) => line.startsWith("pathname="))?.slice("pathname=".length);
      printSafely(Deno.stderr, `warning: nb-edit: ${path}: ${spell(warning, cliDialect)}`);
    }
    // The empty list at the end leaves the status as it is.
    send(lines("status=success"), payloads(bytes), []);
  }
}

function notGit(): Error {
  return badArgument("git-filter speaks only to git.", "To turn it on: nb-edit setup git --clean");
}

function lines(...texts: string[]): Uint8Array[] {
  return texts.map((text) => Buffer.from(`${text}\n`));
}

function payloads(bytes: Uint8Array): Uint8Array[] {
  const count = Math.ceil(bytes.length / LARGEST_PAYLOAD);
  return Array.from({ length: count }, (_, at) => bytes.subarray(at * LARGEST_PAYLOAD, (at + 1) * LARGEST_PAYLOAD));
}

function send(...lists: Uint8Array[][]): void {
  const header = ({ length }: Uint8Array): Uint8Array =>
    Buffer.from((HEADER + length).toString(16).padStart(HEADER, "0"));
  const packets = lists.flatMap((list) => [...list.flatMap((payload) => [header(payload), payload]), END_OF_LIST]);
  writeBytes(Deno.stdout, Buffer.concat(packets));
}

function readLines(): string[] | undefined {
  return readList()?.map((payload) => payload.toString().replace(/\n$/, ""));
}

/** `undefined` if the input ends first. */
function readList(): Buffer[] | undefined {
  const list: Buffer[] = [];
  for (let header = read(HEADER); header; header = read(HEADER)) {
    if (header.equals(END_OF_LIST)) return list;
    const length = Number(`0x${header}`);
    if (!(length >= HEADER)) throw notGit();
    const payload = read(length - HEADER);
    if (!payload) break;
    list.push(payload);
  }
  return undefined;
}

function read(length: number): Buffer | undefined {
  const bytes = Buffer.alloc(length);
  for (let done = 0; done < length;) {
    const count = Deno.stdin.readSync(bytes.subarray(done));
    if (count === null) return undefined;
    done += count;
  }
  return bytes;
}
