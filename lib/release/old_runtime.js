// deno-lint-ignore-file no-deprecated-deno-api
// What Deno 1.41 lacks, for the executable of compile:offline alone. The bundle imports this in place of node:buffer.
import { Buffer } from "node:buffer";
import * as crypto from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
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

// It has no SQLite, so that comes as WebAssembly, whose locks Jupyter does not see. The build adds SQLITE_FILES.
let wasmSqlite;
function loadSqlite() {
  const { source, wasm } = SQLITE_FILES;
  const module = {};
  // This runtime's node:fs takes a position wrongly.
  const atPosition = (transfer) => (descriptor, bytes, offset, length, position) => {
    Deno.seekSync(descriptor, Number(position), Deno.SeekMode.Start);
    return transfer(descriptor, bytes.subarray(offset, offset + length)) ?? 0;
  };
  const files = {
    ...fs,
    readFileSync: () => Buffer.from(wasm, "base64"),
    readSync: atPosition(Deno.readSync),
    writeSync: atPosition(Deno.writeSync),
  };
  const modules = { "node:crypto": crypto, "node:fs": files, "node:path": path };
  new Function("module", "exports", "require", "__dirname", source)(module, {}, (name) => modules[name], "");
  return module.exports;
}
class DatabaseSync {
  constructor(file) {
    wasmSqlite ??= loadSqlite();
    this.database = withCode(() => new wasmSqlite.Database(file));
  }
  exec = (query) => withCode(() => this.database.exec(query));
  prepare = (query) => ({
    get: (...values) => withCode(() => this.database.get(query, values) ?? undefined),
    run: (...values) => withCode(() => this.database.run(query, values)),
  });
  close = () => this.database.close();
}
function withCode(work) {
  try {
    return work();
  } catch (error) {
    throw error instanceof wasmSqlite.SQLite3Error ? Object.assign(error, { code: "ERR_SQLITE_ERROR" }) : error;
  }
}

globalThis.process = process;
process.getBuiltinModule = (name) =>
  ({ "node:crypto": crypto, "node:sqlite": { DatabaseSync }, "node:url": url, "node:vm": vm })[name];

// It cannot give up waiting for a lock.
Deno.FsFile.prototype.tryLockSync = function (exclusive) {
  this.lockSync(exclusive);
  return true;
};

// It throws these two errors as others, which only their messages tell apart.
for (const [name, sign] of Object.entries({ NotCapable: /^Requires /, NotADirectory: /^Not a directory/ })) {
  Deno.errors[name] = class extends Error {
    static [Symbol.hasInstance] = (error) => error instanceof Error && sign.test(error.message);
  };
}

RegExp.escape = (text) => text.replace(/^\w|[^\w\x80-\uffff]/g, (sign) => `\\x${Buffer.from(sign).toString("hex")}`);
Object.defineProperty(globalThis, "Deno", { value: { ...Deno, build: { ...Deno.build, standalone: true } } });
