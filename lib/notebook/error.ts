/** A refusal that concerns a notebook's content. The message says what failed, what was found and how to go on. */
export class NotebookError extends Error {
  constructor(readonly code: string, message: string, readonly place: { line?: number; index?: number } = {}) {
    super(message);
  }
}
