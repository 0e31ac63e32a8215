import { Buffer } from "node:buffer";

export const MAX_LINE_BYTES = 64 * 2 ** 20;
/** Both ends of a line that is too long are kept, since its refusal must carry the request's id. */
const KEPT_END_BYTES = 256;
const READ_BYTES = 256 * 1024;

export type InputLine = { readonly bytes: Uint8Array } | { readonly head: Uint8Array; readonly tail: Uint8Array };

/** The lines of standard input, the last one too if it has no newline. A line past the limit is never held whole. */
export async function* stdinLines(): AsyncGenerator<InputLine> {
  const buffer = new Uint8Array(READ_BYTES);
  const line = new LineBuilder();
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    let rest = buffer.subarray(0, count);
    for (let end; (end = rest.indexOf(0x0a)) >= 0; rest = rest.subarray(end + 1)) {
      line.add(rest.subarray(0, end));
      yield line.take();
    }
    line.add(rest);
  }
  yield line.take();
}

class LineBuilder {
  #parts: Uint8Array[] = [];
  #size = 0;
  #head: Uint8Array | undefined;

  add(part: Uint8Array): void {
    if (part.length === 0) return;
    this.#size += part.length;
    this.#parts.push(part.slice());
    if (this.#size <= MAX_LINE_BYTES) return;
    this.#head ??= Buffer.concat(this.#parts, KEPT_END_BYTES);
    this.#parts = [Buffer.concat(this.#parts.slice(-2)).subarray(-KEPT_END_BYTES)];
  }

  take(): InputLine {
    const [bytes, head] = [Buffer.concat(this.#parts), this.#head];
    this.#parts = [];
    this.#size = 0;
    this.#head = undefined;
    return head ? { head, tail: bytes } : { bytes };
  }
}
