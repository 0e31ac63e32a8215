#!/usr/bin/env node
// The npm package's command. It runs the bundle in Deno, for the file lock and the permissions that Node lacks.
"use strict";
const { spawn } = require("node:child_process");
const { join } = require("node:path");
const process = require("node:process");
const { usual, shares, sharesVariable } = require("./launch.json");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const isWindows = process.platform === "win32";

function fail(error) {
  console.error(`error: Cannot start Deno, which nb-edit runs in: ${error.message.split("\n")[0]}`);
  console.error("Install the package again, with its optional dependencies, on Windows, macOS or a Linux with glibc.");
  process.exit(1);
}

function start() {
  // Deno's own command passes no signal on. This finds the executable, also where install scripts were not run.
  const deno = require("deno/install_api.cjs").runInstall();
  const flags = isWindows && process.env[sharesVariable]?.trim() === "1" ? shares : usual;
  // Before the start, so that no signal ends this process alone. On Windows the console tells both, and we only wait.
  for (const signal of SIGNALS) process.on(signal, () => isWindows || child.kill(signal));
  const child = spawn(deno, [...flags, join(__dirname, "nb-edit.mjs"), ...process.argv.slice(2)], {
    stdio: "inherit",
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
  });
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    // The exit code is for a signal that Node survives.
    process.exitCode = 128 + require("node:os").constants.signals[signal];
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

try {
  start();
} catch (error) {
  fail(error);
}
