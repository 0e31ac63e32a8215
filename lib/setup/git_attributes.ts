/** Finds the filters and merge drivers that a repository already gives its notebooks. */
import { join, posix } from "node:path";
import { lstatIfPresent } from "../store/files.ts";
import { isNotebookName } from "../store/paths.ts";
import type { Repository } from "./git_repository.ts";

/** Git's own ways to merge a file, which nothing depends on. */
const BUILT_IN = ["merge=text", "merge=binary"];

/** An attribute such as `filter=lfs`, and the file that sets it. */
export interface Claim {
  readonly attribute: string;
  readonly file: string;
}

interface Rule {
  readonly file: string;
  /** From the top of the work tree, with a slash at the end unless it is "". */
  readonly folder: string;
  readonly pattern: string;
  /** For paths from the top of the work tree. */
  readonly matcher: RegExp;
  readonly attributes: readonly string[];
}

/** The claims on the notebooks that are there, and on those that a rule expects. `ownText` is `info/attributes`. */
export function claimsOnNotebooks(
  { workTree, attributes }: Repository,
  { ownText, hasFilter }: { readonly ownText: string; readonly hasFilter: boolean },
): Claim[] {
  const found = { rules: [] as Rule[], notebooks: [] as string[] };
  walk(workTree, "", found);
  const all = [...found.rules, ...rulesIn(ownText, attributes, "")];
  const macros = new Map(all.map(({ pattern, attributes }) => [pattern, attributes]));
  const rules = all.filter(({ pattern }) => !pattern.startsWith("[attr]")).map((rule) => ({
    ...rule,
    attributes: rule.attributes.flatMap((attribute) => macros.get(`[attr]${attribute}`) ?? attribute)
      .filter((attribute) => /^[-!]?(filter|merge)(=|$)/.test(attribute)),
  })).filter(({ attributes }) => attributes.length > 0);

  const expected = rules.flatMap(({ folder, pattern }) => {
    const example = posix.join(folder, pattern.replace(/[*?]+/g, "a").replace(/^\//, ""));
    if (isNotebookName(pattern)) return example;
    // Our filter would take over from one that encrypts all that is ever put into a folder.
    return hasFilter && pattern.endsWith("*") ? `${example}.ipynb` : `${folder}a.ipynb`;
  });
  const claims = [...found.notebooks, ...expected].flatMap((path) => claimsOn(path, rules));
  return [...new Map(claims.map((claim) => [claim.attribute, claim])).values()];
}

/** Of the rules that match, the last one decides each attribute. */
function claimsOn(path: string, rules: readonly Rule[]): Claim[] {
  const decided = new Map<string, Claim>();
  for (const { file, attributes } of rules.filter(({ matcher }) => matcher.test(path))) {
    for (const attribute of attributes) decided.set(attribute.replace(/^[-!]|=.*/g, ""), { attribute, file });
  }
  return [...decided.values()].filter(({ attribute }) => attribute.includes("=") && !BUILT_IN.includes(attribute));
}

/** In git's dialect. The runtime's glob would do, but it reads an environment variable that we may not. */
function matcherOf(folder: string, pattern: string): RegExp {
  const glob = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
  const tokens = /\*\*\/|\*\*|\[[!^]?(?:\[:\w+:\]|[^\]])+\]|\\?[^]/g;
  const source = glob.replace(tokens, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token === "**") return ".*";
    if (token === "*") return "[^/]*";
    // A set counts as any one character, which errs towards leaving a repository alone.
    return token === "?" || /^\[./.test(token) ? "[^/]" : RegExp.escape(token.slice(-1));
  });
  return new RegExp(`^${RegExp.escape(folder)}${source}$`, "s");
}

/** A folder's rules come before those of the folders in it, which outrank them. */
function walk(workTree: string, folder: string, found: { rules: Rule[]; notebooks: string[] }): void {
  const file = join(workTree, folder, ".gitattributes");
  let entries: Deno.DirEntry[];
  try {
    entries = [...Deno.readDirSync(join(workTree, folder))];
  } catch (error) {
    // Git cannot look in there either.
    if (error instanceof Deno.errors.PermissionDenied) return;
    throw error;
  }
  const isOtherRepository = folder !== "" && entries.some(({ name }) => name === ".git");
  if (isOtherRepository) return;
  if (lstatIfPresent(file)?.isFile) found.rules.push(...rulesIn(Deno.readTextFileSync(file), file, folder));
  for (const { name, isDirectory } of entries) {
    if (!isDirectory && isNotebookName(name)) found.notebooks.push(folder + name);
    // Installed packages bring attributes of their own, and are not committed.
    if (isDirectory && ![".git", "node_modules", "site-packages"].includes(name)) {
      walk(workTree, `${folder}${name}/`, found);
    }
  }
}

function rulesIn(text: string, file: string, folder: string): Rule[] {
  return text.split("\n").flatMap((line) => {
    const [, quoted, plain, rest = ""] = /^(?:"((?:\\.|[^"\\])*)"|([^#\s]\S*))\s+(.*)$/.exec(line.trim()) ?? [];
    const pattern = quoted?.replace(/\\(.)/g, "$1") ?? plain;
    if (pattern === undefined) return [];
    return { file, folder, pattern, matcher: matcherOf(folder, pattern), attributes: rest.split(/\s+/) };
  });
}
