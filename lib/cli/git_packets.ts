/** The packets in which git talks to a long-running filter, on standard input and output. */
import { Buffer } from "node:buffer";
import { badArgument } from "../base/error.ts";
import { writeBytes } from "./terminal.ts";

/** A packet starts with its length, in this many hex digits that count themselves. A length of 0 ends a list. */
const HEADER = 4;
const LARGEST_PAYLOAD = 65_516;
const END_OF_LIST = Buffer.from("0000");

export function notGit(): Error {
  return badArgument("git-filter speaks only to git.", "To turn it on: nb-edit setup git --clean");
}

export function lines(...texts: string[]): Uint8Array[] {
  return texts.map((text) => Buffer.from(`${text}\n`));
}

export function payloads(bytes: Uint8Array): Uint8Array[] {
  const count = Math.ceil(bytes.length / LARGEST_PAYLOAD);
  return Array.from({ length: count }, (_, at) => bytes.subarray(at * LARGEST_PAYLOAD, (at + 1) * LARGEST_PAYLOAD));
}

export function send(...lists: Uint8Array[][]): void {
  const header = ({ length }: Uint8Array): Uint8Array =>
    Buffer.from((HEADER + length).toString(16).padStart(HEADER, "0"));
  const packets = lists.flatMap((list) => [...list.flatMap((payload) => [header(payload), payload]), END_OF_LIST]);
  writeBytes(Deno.stdout, Buffer.concat(packets));
}

export function readLines(): string[] | undefined {
  return readList()?.map((payload) => payload.toString().replace(/\n$/, ""));
}

/** `undefined` if the input ends first. */
export function readList(): Buffer[] | undefined {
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
