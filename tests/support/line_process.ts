import { spawn, type SpawnOptions } from "node:child_process";
import { createInterface } from "node:readline";

/** A real subprocess that is spoken to line by line. */
export class LineProcess {
  readonly child;
  readonly exited: Promise<number | null>;
  stderr = "";
  readonly #lines;
  #nextId = 1;

  constructor([command, ...args]: string[], options: SpawnOptions = {}) {
    this.child = spawn(command!, args, { ...options, stdio: "pipe" });
    this.child.stdin!.on("error", () => {});
    this.child.stderr!.on("data", (chunk) => this.stderr += chunk);
    this.exited = new Promise((resolve) => this.child.on("close", resolve));
    this.#lines = createInterface({ input: this.child.stdout! })[Symbol.asyncIterator]();
  }

  send(line: string | Uint8Array): void {
    this.child.stdin!.write(line);
    this.child.stdin!.write("\n");
  }

  /** `undefined` once the process has ended. */
  async nextLine(): Promise<string | undefined> {
    return (await this.#lines.next()).value;
  }

  async ask(line: string | Uint8Array) {
    this.send(line);
    const answer = await this.nextLine();
    return answer === undefined ? undefined : JSON.parse(answer);
  }

  /** Calls an MCP tool, and returns the JSON-RPC result. */
  async callTool(name: string, args: unknown) {
    return (await this.ask(callLine(this.#nextId++, name, args)))?.result;
  }

  /** NaN on any system but Linux. */
  peakMegabytes(): number {
    if (Deno.build.os !== "linux") return NaN;
    return Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${this.child.pid}/status`))![1]) * 1024 / 1e6;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.stdin!.end();
    await this.exited;
  }
}

export function callLine(id: number, name: string, args: unknown): string {
  return JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } });
}
