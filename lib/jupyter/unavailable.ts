/**
 * What `step` returns, or `undefined` if the system or SQLite refuses it. Jupyter's files are optional, and may be
 * missing, locked, damaged or beyond our permissions; none of that may fail a write.
 */
export function unlessUnavailable<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    const isSystemError = Object.values(Deno.errors).some((kind) => error instanceof kind) ||
      /\(os error \d+\)/.test(String(error));
    if (isSystemError || (error as { code?: string }).code === "ERR_SQLITE_ERROR") return undefined;
    throw error;
  }
}
