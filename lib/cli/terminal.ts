/** Standard input and output of the command line. */
import { Buffer, isUtf8 } from "node:buffer";
import { badArgument, NbEditError } from "../base/error.ts";
import { unicodeEscape } from "../base/unicode_escape.ts";
import { toolCall } from "../base/words.ts";
import type { Medium, Tone } from "../tools/view/page.ts";
import { cliDialect } from "./names.ts";

const MAX_STDIN_BYTES = 2 ** 30;
const COLOURS: Record<Tone, number> = { heading: 1, dim: 2, good: 32, bad: 31 };
/** Control codes but tab and line ends, and the marks that turn the direction of text. */
const UNSAFE = /(?!\r\n)(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

type Stream = typeof Deno.stdout | typeof Deno.stderr;

/** Makes the codes visible by which a notebook could drive a terminal. The result is still JSON if the text was. */
function neutralise(text: string): string {
  return text.replace(UNSAFE, unicodeEscape);
}

export function textMedium(isTerminal: boolean, hasColour: boolean): Medium {
  return {
    budget: Infinity,
    spellCall: (tool, args) => cliDialect(toolCall(tool, args)),
    paint(text, tone) {
      if (!isTerminal) return text;
      return hasColour && tone ? `\x1b[${COLOURS[tone]}m${neutralise(text)}\x1b[0m` : neutralise(text);
    },
  };
}

/** Prints a line that may hold a notebook's text. */
export function printSafely(stream: Stream, text: string): void {
  print(stream, stream.isTerminal() ? neutralise(text) : text);
}

export function print(stream: Stream, text: string): void {
  writeBytes(stream, new TextEncoder().encode(text + "\n"));
}

export function writeBytes(stream: Stream, bytes: Uint8Array): void {
  try {
    for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

let stdinWasRead = false;

export function readStdin(): Uint8Array {
  if (stdinWasRead) throw badArgument("Only one argument can be -, for standard input.");
  stdinWasRead = true;
  const chunks: Uint8Array[] = [];
  const buffer = new Uint8Array(256 * 1024);
  for (let size = 0, count; (count = Deno.stdin.readSync(buffer)) !== null;) {
    size += count;
    if (size > MAX_STDIN_BYTES) throw new NbEditError("too_large", "Standard input is over the limit of 1 GiB.");
    chunks.push(buffer.slice(0, count));
  }
  return Buffer.concat(chunks);
}

export function readStdinText(): string {
  const bytes = readStdin();
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  throw new NbEditError("not_utf8", "Standard input is not UTF-8. Convert it, and send it again.");
}
