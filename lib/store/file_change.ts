import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { type Digest, digestOf } from "./digest.ts";
import { isTaken } from "./files.ts";
import { checkNewPath } from "./misspelt_paths.ts";
import { checkSize, Snapshot } from "./snapshot.ts";
import { changedOnDisk } from "./system_errors.ts";

/** What one file is to become. */
export class FileChange {
  #digest: Digest | undefined;

  private constructor(
    /** The real path. */
    readonly path: string,
    /** The file as it was read; `undefined` if it is a new one. */
    readonly old: Snapshot | undefined,
    readonly content: Content,
    /** For a new file, before the umask. */
    readonly mode: number,
  ) {
    checkSize(path, content.size);
  }

  static replacing(old: Snapshot, content: Content): FileChange {
    return new FileChange(old.path, old, content, 0o600);
  }

  /** Refuses a name that is taken, or that is a Windows path on another system. */
  static creating(path: string, content: Content, mode = 0o666): FileChange {
    checkNameFree(path);
    checkNewPath(path);
    return new FileChange(path, undefined, content, mode);
  }

  /** The same change of the file as it is now, which must be writable and hold the same bytes. */
  reread(): FileChange {
    const { bytes, digest } = this.old!;
    const now = Snapshot.read(this.path, { toWrite: true, likely: { content: Content.of(bytes), digest } });
    if (now.digest.hex !== digest.hex) throw changedOnDisk(this.path, "during this edit");
    return FileChange.replacing(now, this.content);
  }

  get digest(): Digest {
    return this.#digest ??= this.old?.digestOfEdited(this.content) ?? digestOf(this.content);
  }

  get isIdle(): boolean {
    return this.old !== undefined && this.content.equals(this.old.bytes);
  }
}

export function checkNameFree(path: string): void {
  if (isTaken(path)) throw alreadyExists(path);
}

export function alreadyExists(path: string): NbEditError {
  return new NbEditError(
    "already_exists",
    `${path} already exists and is never overwritten. Edit it, or use a new name.`,
  );
}
