/** What the system and other writers do to us, as errors that say how to go on. */
import { NbEditError } from "../base/error.ts";
import type { ErrorCode } from "../base/error_codes.ts";
import { BUSY_WAIT_MS, isHeld } from "./busy.ts";
import { IS_WINDOWS, isSystemError } from "./files.ts";
import { shareRefusal } from "./shares.ts";

export function changedOnDisk(path: string, when: string): NbEditError {
  return new NbEditError(
    "changed_on_disk",
    `${path} changed on disk ${when}, so nothing was written. Read it again, then repeat the edit.`,
  );
}

/** `doing` completes "Cannot ...". */
export function heldByAnother(doing: string): NbEditError {
  return new NbEditError(
    "io_error",
    `Cannot ${doing}: another program has the file open, and did not let go within ${BUSY_WAIT_MS / 1000} s. ` +
      "Close it there, or wait for the virus scanner or sync client, and try again.",
  );
}

/** Windows' words are translated, so its numbers count: an invalid function, request or parameter. */
const UNSUPPORTED = IS_WINDOWS
  ? /os error (1|50|87)\)|NotSupported/
  : /ENOTSUP|EOPNOTSUPP|ENOSYS|ENOLCK|ENOTTY|EINVAL|not ?supported|not implemented|No locks|Inappropriate ioctl|Invalid argument/i;

/** Whether the disk lacks the feature, as network and FUSE volumes do, rather than having failed. */
export function isUnsupported(error: unknown): boolean {
  return isSystemError(error) && UNSUPPORTED.test(signOf(error));
}

function signOf({ name, message, code }: Error & { code?: string }): string {
  // The message ends with the path, whose words must not pass for the system's.
  return `${code} ${name} ${message.replace(/(\(os error \d+\)).*/s, "$1")}`;
}

const NO_ROOM = ["disk_full", "Free some space, or raise the quota or the file size limit, and try again."] as const;
const NO_ACCESS = ["permission_denied", "Check the permissions of the file and of its folder."] as const;
const SYSTEM_FAULTS: readonly [RegExp, readonly [ErrorCode, string]][] = [
  [/ENOSPC|EDQUOT|EFBIG|No space left|not enough space|quota|File too large/i, NO_ROOM],
  [/EACCES|EPERM|EROFS|PermissionDenied|NotCapable|Read-only file system/, NO_ACCESS],
  [/ENOENT|ENOTDIR|NotFound/, ["not_found", "Check the path."]],
];

/** Whether the error says nothing about the file itself, so that a write must not go on without that file. */
export function isPassingFailure({ code }: NbEditError): boolean {
  return ["io_error", "disk_full", "changed_on_disk", "lock_timeout", "cancelled", "internal_error"].includes(code);
}

/** Turns what the operating system threw into a {@link NbEditError}, and throws a bug on. `doing` completes "Cannot ...". */
export function explain(error: unknown, doing: string): NbEditError {
  if (error instanceof NbEditError) return error;
  if (!isSystemError(error)) throw error;
  const refusal = shareRefusal(error, doing);
  if (refusal) return refusal;
  if (IS_WINDOWS && isHeld(error)) return heldByAnother(doing);
  const [kind, advice] = SYSTEM_FAULTS.find(([sign]) => sign.test(signOf(error)))?.[1] ??
    ["io_error", "Check the path and the disk, and try again."] as const;
  const cause = error.message.replace(/ \(os error.*/s, "").replace(/[.。\s]+$/, "");
  return new NbEditError(kind, `Cannot ${doing}: ${cause}. ${advice}`);
}
