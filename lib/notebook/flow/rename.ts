/** Renames a global in every cell, or refuses. */
import { badArgument, NbEditError } from "../../base/error.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import { bodyOf } from "../../python/effects.ts";
import { isBuiltin, isSupplied, KEYWORDS } from "../../python/known_names.ts";
import { lookupsIn, maySpell } from "../../python/lookups.ts";
import { obstacleTo, renameInSource, type Renaming } from "../../python/rename.ts";
import { isIdentifier, normalName } from "../../python/words.ts";
import { quote } from "../../text/excerpts.ts";
import { lineAt } from "../../text/lines.ts";
import { applyReplacements, type Replacement } from "../../text/replacement.ts";
import type { Analyzer } from "./analyzer.ts";
import type { CodeCell, Program } from "./program.ts";
import { Trace } from "./trace.ts";

export type { Renaming };

const BY_HAND = say`Pick another name, change that place first, or edit the text itself with ${
  toolCall("replace_text")
}.`;

/** Refuses what is no name. */
export function renamingOf(old: string, wanted: string): Renaming {
  for (const [key, name] of [["old", old], ["new", wanted]] as const) {
    if (KEYWORDS.has(normalName(name))) {
      throw badArgument(say`${argument(key, name)} is a Python keyword.`, "Give a name.");
    }
    if (isIdentifier(name)) continue;
    throw badArgument(
      say`${argument(key)} must be a Python name, and ${quote(name)} is none.`,
      say`For attributes and other text, use ${toolCall("replace_text")}.`,
    );
  }
  return { from: normalName(old), to: wanted };
}

/** The replacements for each cell that has any, by index. Empty if no cell defines the global. */
export function planRename(program: Program, renaming: Renaming): Map<number, Replacement[]> {
  const { from } = renaming;
  const normal = { from, to: normalName(renaming.to) };
  const unsafe = (finding: string, remedy: Words): NbEditError =>
    new NbEditError("unsafe_rename", `Cannot rename ${from} to ${renaming.to}: ${finding}.`, { remedy });
  if (from === normal.to) throw unsafe("it has that name", "Pick another.");
  if (isBuiltin(normal.to)) throw unsafe("that is a builtin's name", "Pick another.");

  const concerned = program.cells.filter(({ source }) => source.words.has(from) || source.words.has(normal.to));
  if (!concerned.some((cell) => mayMean(cell, from))) return new Map();
  for (const cell of concerned) {
    const finding = obstacleIn(cell, normal);
    if (finding) throw unsafe(finding, BY_HAND);
  }
  const lookup = computedLookupOf([from, normal.to], program);
  if (lookup) throw unsafe(lookup, BY_HAND);
  const plan = new Map(concerned.map((cell) => [cell.index, replacementsIn(cell, renaming)]));
  for (const [index, replacements] of plan) if (replacements.length === 0) plan.delete(index);

  const user = new Trace(program.cells).runs.find(({ ambiguous }) => ambiguous.includes(from))?.cell ??
    (isSupplied(from) ? earlyUserOf(from, concerned) : undefined);
  if (user) {
    const other = isSupplied(from) ? "the builtin or the platform's name" : "what a star import, %run or exec defines";
    throw unsafe(`a use in cell ${user.index} may mean ${other}`, BY_HAND);
  }
  return concerned.some((cell) => declares(cell, from)) ? plan : new Map();
}

/** The program as if the renames had been made in it, as far as they can be, and the cells that print such a name. */
export function withRenames(
  program: Program,
  renamings: readonly Renaming[],
  analyzer: Analyzer,
): { program: Program; relabelled: Set<number> } {
  const relabelled = new Set<number>();
  let { cells } = program;
  for (const renaming of renamings) {
    cells = cells.map((cell) => {
      if (cell.source.isForeign || !cell.source.words.has(renaming.from)) return cell;
      // With a space after it, a printed name differs from the one that the rename leaves, as its output does.
      const printedAs = `${renaming.to} `;
      const replacements = replacementsIn(cell, renaming, printedAs);
      if (replacements.some(({ text }) => text === printedAs)) relabelled.add(cell.index);
      return { ...cell, source: analyzer.sourceOf(applyReplacements(cell.source.text, replacements)) };
    });
  }
  return { program: { ...program, cells }, relabelled };
}

/**
 * The renames that seem to lie between two versions: a global that is gone, where one stands that is new. A wrong
 * guess does no harm, since giving a global an unused name changes nothing that the code does.
 */
export function renamingsBetween(
  before: Program,
  after: Program,
  origins: ReadonlyMap<CodeCell, CodeCell>,
): Renaming[] {
  const candidates = new Map<string, string>();
  for (const [cell, origin] of origins) {
    if (cell.source.text === origin.source.text) continue;
    const [was, is] = [globalsIn(origin), globalsIn(cell)];
    if (was.length !== is.length) continue;
    for (const [at, from] of was.entries()) if (from !== is[at] && !candidates.has(from)) candidates.set(from, is[at]!);
  }
  const has = ({ cells }: Program, name: string): boolean =>
    cells.some((cell) => cell.source.words.has(name) && mayMean(cell, name));
  const renamings = new Map<string, Renaming>();
  for (const [from, to] of candidates) {
    if (has(after, from) || has(before, to) || isBuiltin(to)) continue;
    if (before.cells.some((cell) => cell.source.words.has(from) && declares(cell, from))) {
      renamings.set(to, { from, to });
    }
  }
  return [...renamings.values()];
}

/** In the order of the text. */
function globalsIn({ source: { reading } }: CodeCell): string[] {
  if (reading.kind !== "understood") return [];
  return reading.occurrences.toSorted((a, b) => a.offset - b.offset).map(({ name }) => name);
}

function replacementsIn(cell: CodeCell, renaming: Renaming, printedAs?: string): Replacement[] {
  const reading = cell.source.reading;
  return reading.kind === "understood" ? renameInSource(cell.source.text, reading, renaming, printedAs) : [];
}

/** A lookup whose text is computed may be given a string of any cell. */
function computedLookupOf(names: readonly string[], { cells }: Program): string | undefined {
  const tried = new Set<string>();
  for (const { index, source } of cells) {
    if (source.reading.kind !== "understood") continue;
    for (const lookup of lookupsIn(source.text, source.reading)) {
      if (lookup.text !== undefined || tried.has(lookup.means)) continue;
      tried.add(lookup.means);
      for (const name of names) {
        const speller = cells.find((cell) => maySpell(name, cell.source.text, lookup));
        const place = `line ${lineAt(source.text, lookup.offset)} of cell ${index}`;
        if (speller) {
          return `${place} finds names through ${lookup.means}, and cell ${speller.index} may give it ${name}`;
        }
      }
    }
  }
  return undefined;
}

function mayMean({ source }: CodeCell, name: string): boolean {
  const { reading } = source;
  if (reading.kind !== "understood") return source.words.has(name);
  return reading.foreignWords.has(name) || reading.occurrences.some((occurrence) => occurrence.name === name);
}

function obstacleIn(cell: CodeCell, renaming: Renaming): string | undefined {
  const { index, source } = cell;
  const reading = cell.source.reading;
  const foreignWords = reading.kind === "understood" ? reading.foreignWords : source.words;
  const word = [renaming.from, renaming.to].find((name) => foreignWords.has(name));
  if (reading.kind === "invalid") {
    return `cell ${index} has the word ${word} and does not parse (line ${reading.line}: ${reading.message})`;
  }
  if (reading.kind === "skipped") return `cell ${index} has the word ${word} and ${reading.reason}`;
  if (word) return `cell ${index} has the word ${word} in a magic that is not understood`;
  const obstacle = obstacleTo(renaming, source.text, reading);
  return obstacle && `line ${lineAt(source.text, obstacle.offset)} of cell ${index} ${obstacle.reason}`;
}

/** A function above the name's first sure binding may be called before it, in a way that is not seen. */
function earlyUserOf(name: string, cells: readonly CodeCell[]): CodeCell | undefined {
  for (const cell of cells) {
    for (const effect of cell.source.effects) {
      if (effect.kind === "bind" && effect.name === name && effect.isSure) return undefined;
      if (bodyOf(effect)?.some((inner) => inner.kind === "read" && inner.name === name)) return cell;
    }
  }
  return undefined;
}

/** A read that is the cell's own without a binding is that of `except ... as name`. */
function declares(cell: CodeCell, name: string): boolean {
  return cell.source.allEffects.some((effect) =>
    (effect.kind === "bind" || (effect.kind === "read" && effect.isOwn)) && effect.name === name
  );
}
