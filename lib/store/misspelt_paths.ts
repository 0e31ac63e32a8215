/** Paths that a client spelt for another system, or as part of a URL. */
import { basename, dirname } from "node:path";
import { NbEditError } from "../base/error.ts";
import { attempt, IS_WINDOWS } from "./files.ts";

/** Why nothing is at this real path, if its spelling tells. */
export function misspelling(path: string): string | undefined {
  const missing = missingPart(path);
  return windowsSpelling(missing) ?? urlSpelling(missing);
}

/** Refuses to make a file or folder whose name is really a Windows path. Such a name that exists can be used. */
export function checkNewPath(path: string): void {
  const cause = windowsSpelling(missingPart(path));
  if (cause) throw new NbEditError("bad_path", `Cannot make ${path}. ${cause}`);
}

function windowsSpelling(missing: string): string | undefined {
  if (IS_WINDOWS) return undefined;
  const drive = /^([a-z]):($|[/\\])/i.exec(missing)?.[1];
  if (drive) {
    return `That is a Windows path, and this system has no drive ${drive}:. Give the path as it is here ` +
      `(under WSL, it starts with /mnt/${drive.toLowerCase()}/).`;
  }
  if (!missing.includes("\\")) return undefined;
  if (missing.startsWith("\\\\")) {
    return "That is a Windows network path, with backslashes. Give the path as it is here.";
  }
  const meant = missing.replaceAll("\\ ", " ").replaceAll("\\", "/");
  return `On this system a backslash (\\) is part of a name, and / parts folders: write ${meant} for ${missing}.`;
}

function urlSpelling(missing: string): string | undefined {
  const escape = /%[\da-f]{2}/i.exec(missing)?.[0];
  if (!escape) return undefined;
  let meant: string;
  try {
    meant = decodeURIComponent(missing);
  } catch {
    return undefined;
  }
  return `A path is not URL-encoded, so ${escape} is taken as it stands: write ${meant} for ${missing}.`;
}

/** The end of the path, from the first name that does not exist. */
function missingPart(path: string): string {
  const names: string[] = [];
  for (let at = path; at !== dirname(at) && !attempt(() => Deno.lstatSync(at)); at = dirname(at)) {
    names.unshift(basename(at));
  }
  return names.join("/");
}
