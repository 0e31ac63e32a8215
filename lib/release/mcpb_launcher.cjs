// The MCP bundle's entry point. It runs the program in the Deno that the bundle holds for this machine.
"use strict";
const { spawn } = require("node:child_process");
const { chmodSync, existsSync, statSync } = require("node:fs");
const { join } = require("node:path");
const process = require("node:process");
const { usual, shares, sharesVariable } = require("./launch.json");

const isWindows = process.platform === "win32";
// Windows on ARM runs programs for x64.
const platform = `${process.platform}-${isWindows ? "x64" : process.arch}`;
const deno = join(__dirname, "deno", platform, isWindows ? "deno.exe" : "deno");

function fail(reason) {
  console.error(`error: Cannot start Deno, which nb-edit runs in: ${reason}`);
  process.exit(1);
}

if (!existsSync(deno)) fail(`this bundle has none for ${platform}. Install nb-edit from npm instead.`);
// Claude Desktop unpacks every file without the right to execute it.
if (!isWindows && (statSync(deno).mode & 0o100) === 0) chmodSync(deno, 0o755);

const flags = isWindows && process.env[sharesVariable] === "true" ? shares : usual;
// The streams are piped and not inherited, since a host's built-in Node may put its own in place of the real ones.
// The server ends with its input, and so also when this process is killed.
const child = spawn(deno, [...flags, join(__dirname, "nb-edit.mjs"), ...process.argv.slice(2)], {
  env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
  windowsHide: true,
});
process.stdin.pipe(child.stdin);
child.stdout.pipe(process.stdout);
child.stderr.pipe(process.stderr);
// A server that has ended takes no more input, and its exit code tells why.
child.stdin.on("error", () => {});
child.on("error", (error) => fail(error.message));
child.on("close", (code) => {
  process.exitCode = code ?? 1;
  process.stdin.destroy();
});
