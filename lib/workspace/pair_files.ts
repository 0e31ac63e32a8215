/** Finds the files that jupytext pairs with a notebook. Nothing outside the roots is looked at. */
import { dirname, join, parse, sep } from "node:path";
import { asRefusal, NbEditError } from "../base/error.ts";
import type { Words } from "../base/words.ts";
import type { Json } from "../json/value.ts";
import { type Config, CONFIG_NAMES, parseConfig } from "../formats/jupytext/config.ts";
import { declaredFormats, type Location, type PairedFile, pairedFiles } from "../formats/jupytext/formats.ts";
import type { Surroundings } from "../formats/percent/script.ts";
import { attempt } from "../store/files.ts";
import { clip } from "../text/excerpts.ts";
import type { Reader } from "./reading.ts";

const SMALL_FOLDER_BYTES = 8192;
const LARGEST_CONFIG = 2 ** 20;

/** A text file that is declared to be a notebook's twin. It need not exist, or be within reach. */
export interface Twin {
  /** With links unresolved. */
  readonly path: string;
  readonly around: Surroundings;
}

interface FoundConfig extends Config {
  readonly path: string;
}

/** What looking for a config has found. */
export type Search = FoundConfig | { readonly warning: Words } | undefined;

/** The twins of the notebook at the real path `path`. What cannot be read is named in a warning, and pairs nothing. */
export async function twinsOf(reader: Reader, path: string, metadata: Json | undefined): Promise<Twin[]> {
  const found = await nearestConfig(reader, dirname(path));
  if (found && "warning" in found) reader.warn(found.warning);
  const config = found && "path" in found ? found : undefined;
  const declared = declaredFormats(metadata);
  if (!declared && !config) return [];

  const { root, dir, base } = parse(path);
  const namesOf = (folder: string): string[] => folder.slice(root.length).split(sep).filter(Boolean);
  const location = { folders: namesOf(dir), fixed: config ? namesOf(dirname(config.path)).length : 0, name: base };
  try {
    const files = declared ? declaredFiles(declared, location, metadata) : firstMatch(config!, location, metadata);
    return files.map(({ path, extension, format }) => ({
      path: join(root, ...path),
      around: { extension, format, config: config?.options, metadata },
    }));
  } catch (error) {
    reader.warn(unusable(declared ? "The notebook's jupytext formats" : `The jupytext config ${config!.path}`, error));
    return [];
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
async function nearestConfig(reader: Reader, folder: string): Promise<Search> {
  const { configs, settings, reach } = reader.call;
  if (configs.has(folder)) return configs.get(folder);
  if (settings.roots.length > 0 && !attempt(() => reach.resolve(folder))) return undefined;
  const parent = dirname(folder);
  const found = await configIn(reader, folder) ?? (parent === folder ? undefined : await nearestConfig(reader, parent));
  configs.set(folder, found);
  return found;
}

async function configIn(reader: Reader, folder: string): Promise<Search> {
  for (const name of namesToTry(folder)) {
    const path = join(folder, name);
    if (!isFile(path)) continue;
    try {
      const config = await parseConfig(name, new TextDecoder().decode(reader.readBytes(path, LARGEST_CONFIG).bytes));
      if (config) return { ...config, path };
    } catch (error) {
      return { warning: unusable(`The jupytext config ${path}`, error) };
    }
  }
  return undefined;
}

/** Every call looks in every folder above its notebook, and a short listing costs a tenth of a dozen failing lookups. */
function namesToTry(folder: string): readonly string[] {
  let names: readonly string[] = CONFIG_NAMES;
  attempt(() => {
    // Windows gives a folder no size.
    const { size } = Deno.statSync(folder);
    if (size === 0 || size > SMALL_FOLDER_BYTES) return;
    const present = new Set(Array.from(Deno.readDirSync(folder), ({ name }) => name.toLowerCase()));
    names = CONFIG_NAMES.filter((name) => present.has(name));
  });
  return names;
}

function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    return false;
  }
}

function unusable(what: string, error: unknown): Words {
  return [`${what} cannot be used. `, asRefusal(error).finding, " A script that it pairs may fall out of step."];
}
