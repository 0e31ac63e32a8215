import type { ErrorCode } from "./error_codes.ts";
import { type Dialect, spell, type Words } from "./words.ts";

const LONGEST_MESSAGE = 2500;

/** Where in a file something is wrong. */
export interface FaultPlace {
  /** The line of the file, from 1. */
  readonly line?: number;
  /** The index of the cell. */
  readonly index?: number;
}

/** What an error may tell besides its finding. */
export interface ErrorDetails {
  /** How to go on. Advice that names a tool or an argument belongs here. */
  readonly remedy?: Words;
  readonly place?: FaultPlace;
}

/** Why a call failed. The message says what failed, what was found and how to go on. */
export class NbEditError extends Error {
  /** Stable, for scripts: `changed_on_disk`, `cell_not_found`, `bad_argument` and so on. */
  readonly code: ErrorCode;
  /** What failed and what was found. */
  readonly finding: Words;
  /** How to go on, unless the finding says so. */
  readonly remedy: Words | undefined;
  /** Empty unless a file does not open. */
  readonly place: FaultPlace;

  /** Makes an error with a stable code. */
  constructor(code: ErrorCode, finding: Words, { remedy, place = {} }: ErrorDetails = {}) {
    super(messageOf(sentences(finding, remedy)));
    this.name = "NbEditError";
    this.code = code;
    this.finding = finding;
    this.remedy = remedy;
    this.place = place;
  }

  /** The message, before a front end has spelt it. */
  get words(): Words {
    return sentences(this.finding, this.remedy);
  }

  /** The same error as part of something larger, which `lead` names. */
  within(lead: Words, code: ErrorCode = this.code): NbEditError {
    return new NbEditError(code, [lead, this.finding], this);
  }
}

/** The caller's own slip, which the CLI tells by exit code 2. */
export function badArgument(finding: Words, remedy?: Words): NbEditError {
  return new NbEditError("bad_argument", finding, { remedy });
}

/** For a `catch` that handles refusals alone: anything else is thrown on. */
export function asRefusal(error: unknown): NbEditError {
  if (error instanceof NbEditError) return error;
  throw error;
}

/** The result of `step`, or `undefined` if it is refused. */
export function unlessRefused<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    asRefusal(error);
    return undefined;
  }
}

/** Whatever was thrown, callers see one kind of error. */
export function toNbEditError(error: unknown): NbEditError {
  if (error instanceof NbEditError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (/Invalid string length|string longer than|maximum length|allocation failed/i.test(message)) {
    return new NbEditError(
      "too_large",
      "One text is over the limit of 512 MiB. Clear that cell's outputs, or ask for less.",
    );
  }
  return new NbEditError("internal_error", `nb-edit failed unexpectedly: ${message}. Please report this.`);
}

/** The message and the code, as the CLI and the server show them. */
export function errorText(error: NbEditError, dialect?: Dialect): string {
  return `${messageOf(error.words, dialect)} [${error.code}]`;
}

/** A message quotes users' text, so it is bounded and well-formed like any reply. */
function messageOf(words: Words, dialect?: Dialect): string {
  const text = spell(words, dialect);
  return (text.length > LONGEST_MESSAGE ? text.slice(0, LONGEST_MESSAGE - 1) + "…" : text).toWellFormed();
}

function sentences(finding: Words, remedy: Words | undefined): Words {
  return remedy === undefined ? finding : [finding, spell(finding).endsWith("\n") ? "" : " ", remedy];
}
