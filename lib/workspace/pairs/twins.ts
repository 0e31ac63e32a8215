/** Finds the files that jupytext pairs with a notebook. Outside the roots, only its configs are looked at. */
import { dirname, join, parse, sep } from "node:path";
import { asRefusal, NbEditError, unlessRefused } from "../../base/error.ts";
import type { Words } from "../../base/words.ts";
import type { Json } from "../../json/value.ts";
import { type Config, CONFIG_NAMES, parseConfig } from "../../formats/jupytext/config.ts";
import { declaredFormats, type Location, type PairedFile, pairedFiles } from "../../formats/jupytext/formats.ts";
import type { Surroundings } from "../../formats/format.ts";
import { ifReachable, isTaken } from "../../store/files.ts";
import { readSmallFile } from "../../store/snapshot.ts";
import { isPassingFailure } from "../../store/system_errors.ts";
import { clip } from "../../text/excerpts.ts";
import type { ConfigSearch } from "../call.ts";
import type { Reader } from "../reader.ts";

const LARGEST_CONFIG = 2 ** 20;

/** A text file that is declared to be a notebook's twin. It need not exist, or be within reach. */
export interface Twin {
  /** With links unresolved. */
  readonly path: string;
  readonly around: Surroundings;
}

/** Where a notebook is. */
export interface NotebookPaths {
  /** As the caller spelt it. */
  readonly given: string;
  readonly real: string;
}

interface TwinSearch {
  readonly twins: readonly Twin[];
  readonly warnings: readonly Words[];
}

/**
 * jupytext goes by the path that it is given, and Jupyter may have been given either that of a link or the real one. So
 * a twin that exists counts by both. What cannot be read is named in a warning, and pairs nothing.
 */
export async function twinsOf(reader: Reader, paths: NotebookPaths, metadata: Json | undefined): Promise<Twin[]> {
  const { reach } = reader.call;
  const searches: TwinSearch[] = [];
  for (const path of new Set([reach.unresolved(paths.given), paths.real])) {
    searches.push(await searchFrom(reader, path, metadata));
  }
  const reachable = ({ path }: Twin): string | undefined => unlessRefused(() => reach.resolve(path));
  const exists = (twin: Twin): boolean => {
    const path = reachable(twin);
    return path !== undefined && isTaken(path);
  };
  let used = searches.length > 1 ? searches.filter(({ twins }) => twins.some(exists)) : searches;
  if (used.length === 0) used = [searches.find(({ twins }) => twins.length > 0) ?? searches[0]!];
  for (const warning of used[0]!.warnings) reader.warn(warning);
  const byFile = Map.groupBy(used.flatMap(({ twins }) => twins), (twin) => reachable(twin) ?? twin.path);
  return Array.from(byFile.values(), ([twin]) => twin!);
}

async function searchFrom(reader: Reader, path: string, metadata: Json | undefined): Promise<TwinSearch> {
  const found = await nearestConfig(reader, dirname(path));
  const warnings = found && "warning" in found ? [found.warning] : [];
  const config = found && "path" in found ? found : undefined;
  const declared = declaredFormats(metadata);
  if (!declared && !config) return { twins: [], warnings };

  const { root, dir, base } = parse(path);
  const namesOf = (folder: string): string[] => folder.slice(root.length).split(sep).filter(Boolean);
  const location = { folders: namesOf(dir), fixed: config ? namesOf(dirname(config.path)).length : 0, name: base };
  try {
    const files = declared ? declaredFiles(declared, location, metadata) : firstMatch(config!, location, metadata);
    const twins = files.map(({ path, extension, format }) => ({
      path: join(root, ...path),
      around: { extension, format, config: config?.options, metadata },
    }));
    return { twins, warnings };
  } catch (error) {
    const what = declared ? "The notebook's jupytext formats" : `The jupytext config ${config!.path}`;
    return { twins: [], warnings: [...warnings, unusable(what, error)] };
  }
}

function declaredFiles(formats: string, location: Location, metadata: Json | undefined): PairedFile[] {
  // One format alone pairs nothing.
  const files = formats.includes(",") ? pairedFiles(formats, location, metadata) : [];
  if (files) return files;
  throw new NbEditError("bad_config", `None of ${clip(formats, 80)} fits a notebook of this name in this folder.`);
}

function firstMatch({ groups }: Config, location: Location, metadata: Json | undefined): PairedFile[] {
  for (const formats of groups) {
    const files = pairedFiles(formats, location, metadata);
    if (files) return files;
  }
  return [];
}

/** A call looks into each folder once, however many of its notebooks lie below. */
async function nearestConfig(reader: Reader, folder: string): Promise<ConfigSearch> {
  const { configs } = reader.call;
  if (configs.has(folder)) return configs.get(folder);
  const parent = dirname(folder);
  const found = await configIn(folder) ?? (parent === folder ? undefined : await nearestConfig(reader, parent));
  configs.set(folder, found);
  return found;
}

async function configIn(folder: string): Promise<ConfigSearch> {
  for (const name of CONFIG_NAMES) {
    const path = join(folder, name);
    if (!ifReachable(() => Deno.statSync(path))?.isFile) continue;
    try {
      const { bytes } = readSmallFile(path, LARGEST_CONFIG);
      const config = await parseConfig(name, new TextDecoder().decode(bytes));
      if (config) return { ...config, path };
    } catch (error) {
      if (isPassingFailure(asRefusal(error))) throw error;
      return { warning: unusable(`The jupytext config ${path}`, error) };
    }
  }
  return undefined;
}

function unusable(what: string, error: unknown): Words {
  return [`${what} cannot be used. `, asRefusal(error).finding, " A script that it pairs may fall out of step."];
}
