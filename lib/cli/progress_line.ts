import { writeBytes } from "./terminal.ts";

/** A command that ends sooner shows no progress, which would only flicker. */
const SHOW_AFTER_MS = 500;

/** One line on stderr that each report overwrites. It needs no escape code, so it suits any terminal. */
export class ProgressLine {
  readonly #started = performance.now();
  #width = 0;

  show(done: number, total: number): void {
    if (performance.now() - this.#started < SHOW_AFTER_MS || !Deno.stderr.isTerminal()) return;
    const text = `${done} of ${total} notebooks`;
    this.#width = text.length;
    this.#write(`\r${text}`);
  }

  erase(): void {
    if (this.#width > 0) this.#write(`\r${" ".repeat(this.#width)}\r`);
  }

  #write(text: string): void {
    writeBytes(Deno.stderr, new TextEncoder().encode(text));
  }
}
