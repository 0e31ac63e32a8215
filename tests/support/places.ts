/** What the tests can use on this machine. What is absent makes tests skip, and they say why. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const IS_WINDOWS = Deno.build.os === "windows";

const ifPresent = (path: string) => existsSync(path) ? path : undefined;

/** A Python with nbformat: the one named, or the one that `.ci/tools` installs, which Windows cannot start. */
export const PYTHON = Deno.env.get("NB_EDIT_PYTHON") ||
  (IS_WINDOWS ? undefined : ifPresent(join(ROOT, ".cache", "tools", "bin", "python")));

/** A folder of real notebooks, which are not part of the project. */
export const CORPUS = Deno.env.get("NB_EDIT_CORPUS") || ifPresent(join(ROOT, "..", "shared", "notebooks"));

/** A folder of real notebooks and a changes.tsv, which lists the outputs that each of some edits changed. */
export const STALE = Deno.env.get("NB_EDIT_STALE") || ifPresent(join(ROOT, "..", "shared", "stale"));

/** A folder of real merges, likewise. Each has base.ipynb, ours.ipynb and theirs.ipynb. */
export const MERGES = Deno.env.get("NB_EDIT_MERGES") || ifPresent(join(ROOT, "..", "shared", "merges"));

export const CHROMIUM = (Deno.env.get("PATH") ?? "").split(delimiter)
  .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name))).find(existsSync);
