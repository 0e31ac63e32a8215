/** What the system and other writers do to us, as errors that say how to go on. */
import { NbEditError } from "../base/error.ts";
import type { ErrorCode } from "../base/error_codes.ts";

export function changedOnDisk(path: string, when: string): NbEditError {
  return new NbEditError(
    "changed_on_disk",
    `${path} changed on disk ${when}, so nothing was written. Read it again, then repeat the edit.`,
  );
}

const NO_ROOM = ["disk_full", "Free some space, or raise the quota or the file size limit, and try again."] as const;
const NO_ACCESS = ["permission_denied", "Check the permissions of the file and of its folder."] as const;
const SYSTEM_FAULTS: readonly [RegExp, readonly [ErrorCode, string]][] = [
  [/ENOSPC|EDQUOT|EFBIG|No space left|not enough space|quota|File too large/i, NO_ROOM],
  [/EACCES|EPERM|EROFS|PermissionDenied|NotCapable|Read-only file system/, NO_ACCESS],
  [/ENOENT|ENOTDIR|NotFound/, ["not_found", "Check the path."]],
];

/** Turns what the operating system threw into a {@link NbEditError}; `doing` completes "Cannot ...". */
export function explain(error: unknown, doing: string): NbEditError {
  if (error instanceof NbEditError) return error;
  const { name, message, code } = error as Error & { code?: string };
  const [kind, advice] = SYSTEM_FAULTS.find(([sign]) => sign.test(`${code} ${name} ${message}`))?.[1] ??
    ["io_error", "Check the path and the disk, and try again."] as const;
  return new NbEditError(kind, `Cannot ${doing}: ${message.replace(/ \(os error.*/s, "")}. ${advice}`);
}
