/** Finds the files that jupytext pairs with a notebook. Nothing outside the roots is looked at. */
import { dirname, join, parse, sep } from "node:path";
import { asRefusal, NbEditError } from "../../base/error.ts";
import type { Words } from "../../base/words.ts";
import type { Json } from "../../json/value.ts";
import { type Config, CONFIG_NAMES, parseConfig } from "../../formats/jupytext/config.ts";
import { declaredFormats, type Location, type PairedFile, pairedFiles } from "../../formats/jupytext/formats.ts";
import type { Surroundings } from "../../formats/percent/script.ts";
import { ifReachable } from "../../store/files.ts";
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
async function nearestConfig(reader: Reader, folder: string): Promise<ConfigSearch> {
  const { configs, settings, reach } = reader.call;
  if (configs.has(folder)) return configs.get(folder);
  if (settings.roots.length > 0 && !reach.allows(folder)) return undefined;
  const parent = dirname(folder);
  const found = await configIn(reader, folder) ?? (parent === folder ? undefined : await nearestConfig(reader, parent));
  configs.set(folder, found);
  return found;
}

async function configIn({ call }: Reader, folder: string): Promise<ConfigSearch> {
  for (const name of CONFIG_NAMES) {
    const path = join(folder, name);
    if (!ifReachable(() => Deno.statSync(path))?.isFile) continue;
    try {
      const { bytes } = readSmallFile(call.reach.resolve(path), LARGEST_CONFIG);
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
