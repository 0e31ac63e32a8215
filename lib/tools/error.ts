import { clip } from "../notebook/text.ts";

const LONGEST_MESSAGE = 2500;

/** Why a call failed. The message says what failed, what was found and how to go on. */
export class NbEditError extends Error {
  /** Stable, for scripts: `changed_on_disk`, `cell_not_found`, `bad_argument` and so on. */
  readonly code: string;

  /** Makes an error with a stable code. */
  constructor(code: string, message: string) {
    super(clip(message, LONGEST_MESSAGE));
    this.name = "NbEditError";
    this.code = code;
  }
}

/** The caller's own slip, which the CLI tells by exit code 2. */
export function badArgument(message: string): NbEditError {
  return new NbEditError("bad_argument", message);
}

/** The message and the code, as the CLI and the server show them. */
export function errorText({ message, code }: NbEditError): string {
  return `${message} [${code}]`;
}
