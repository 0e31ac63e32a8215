/** Carries Jupyter's trust in a notebook over to its next version, where that has nothing new that could run. */
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { toNbEditError, unlessRefused } from "../base/error.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import { ifPossible, isSystemError } from "../store/files.ts";
import { gainsActiveContent } from "./active_content.ts";
import { signatureOf } from "./signature.ts";

const LONGEST_WAIT_FOR_DATABASE_MS = 500;

/** Jupyter's record of the notebooks that its user trusts. */
export class TrustStore {
  private constructor(readonly databasePath: string, readonly secretPath: string) {}

  /** `undefined` unless Jupyter has made its files. SQLite would create a database that is missing. */
  static in(dataFolder: string | undefined): TrustStore | undefined {
    if (dataFolder === undefined) return undefined;
    const paths = [join(dataFolder, "nbsignatures.db"), join(dataFolder, "notebook_secret")] as const;
    const isThere = paths.every((path) => ifPossible(() => Deno.statSync(path).isFile));
    return isThere ? new TrustStore(...paths) : undefined;
  }

  /** Signs `after` if `before` is signed and that is safe. If it cannot, the user has to trust the notebook again. */
  carryOver(before: Uint8Array, after: Uint8Array): void {
    const sqlite = globalThis.process.getBuiltinModule("node:sqlite");
    const old = openSignable(before);
    if (!sqlite || !old) return;
    let database: DatabaseSync | undefined;
    try {
      const secret = Deno.readFileSync(this.secretPath);
      database = new sqlite.DatabaseSync(this.databasePath);
      database.exec(`PRAGMA busy_timeout = ${LONGEST_WAIT_FOR_DATABASE_MS}`);
      const next = hasSignature(database, signatureOf(old.root, secret)) ? openSignable(after) : undefined;
      if (next && !gainsActiveContent(old, next)) addSignature(database, signatureOf(next.root, secret));
    } catch (error) {
      if (!isExpectedFailure(error)) throw error;
    } finally {
      database?.close();
    }
  }
}

/** Jupyter's files may be locked, damaged or unreadable, and a notebook may hold a text too long to decode. */
function isExpectedFailure(error: unknown): boolean {
  const { code } = error as { code?: string };
  return code === "ERR_SQLITE_ERROR" || isSystemError(error) || toNbEditError(error).code === "too_large";
}

/** Jupyter signs version 3 only after a conversion that gives it random ids. */
function openSignable(bytes: Uint8Array): Notebook | undefined {
  const notebook = unlessRefused(() => Notebook.open(bytes, ""));
  return notebook?.storage.isVersion3 ? undefined : notebook;
}

function hasSignature(database: DatabaseSync, signature: string): boolean {
  const query = "SELECT 1 FROM nbsignatures WHERE algorithm = 'sha256' AND signature = ?";
  return database.prepare(query).get(signature) !== undefined;
}

/** Jupyter itself drops the oldest rows when there are too many. */
function addSignature(database: DatabaseSync, signature: string): void {
  if (hasSignature(database, signature)) return;
  const now = new Date().toISOString().replace("Z", "+00:00");
  database.prepare("INSERT INTO nbsignatures (algorithm, signature, last_seen) VALUES ('sha256', ?, ?)")
    .run(signature, now);
}
