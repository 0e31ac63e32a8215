// What Deno 1.41 lacks, for the executable of compile:offline alone. The bundle imports this in place of node:buffer.
import { Buffer } from "node:buffer";
import * as crypto from "node:crypto";
import process from "node:process";
import * as url from "node:url";

export { Buffer };
export const isAscii = (bytes) => bytes.every((byte) => byte < 0x80);
export const isUtf8 = (bytes) => Buffer.from(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)).equals(bytes);

// This runtime cannot interrupt a script, so here a pattern has no time limit.
const vm = {
  createContext: (context) => context,
  Script: class {
    runInContext = (context) => context.work();
  },
};
globalThis.process = process;
process.getBuiltinModule = (name) => ({ "node:crypto": crypto, "node:url": url, "node:vm": vm })[name];

// Nor can it give up waiting for a lock.
Deno.FsFile.prototype.tryLockSync = function (exclusive) {
  this.lockSync(exclusive);
  return true;
};

RegExp.escape = (text) => text.replace(/^\w|[^\w\x80-\uffff]/g, (sign) => `\\x${Buffer.from(sign).toString("hex")}`);
Object.defineProperty(globalThis, "Deno", { value: { ...Deno, build: { ...Deno.build, standalone: true } } });
