/** The program with a fault at one of its file operations. Preloaded into it, this file is what causes the fault. */
import { join } from "node:path";
import { beforeEachOperation } from "./disk_events.ts";
import { ROOT } from "./places.ts";

interface DiskFault {
  /** A regular expression for the operations that count. */
  readonly matching?: string;
  /** How many of those go through first. */
  readonly after?: number;
  /** The system's message. Without one, the process is killed. */
  readonly message?: string;
}

export function programWith(fault: DiskFault): string[] {
  const preload = `data:text/javascript,${
    encodeURIComponent(`import { cause } from ${JSON.stringify(import.meta.url)}; cause(${JSON.stringify(fault)});`)
  }`;
  return [
    Deno.execPath(),
    "run",
    "-A",
    "--config",
    join(ROOT, "deno.json"),
    "--preload",
    preload,
    join(ROOT, "main.ts"),
  ];
}

export function cause({ matching = "", after = 0, message }: DiskFault): void {
  let count = 0;
  beforeEachOperation((operation) => {
    if (!new RegExp(matching).test(operation) || count++ !== after) return;
    if (message) throw new Error(message);
    Deno.kill(Deno.pid, "SIGKILL");
  });
}
