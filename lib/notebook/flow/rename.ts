/** Renames a global in every cell, or refuses. */
import { badArgument, NbEditError } from "../../base/error.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import { bodyOf } from "../../python/effects.ts";
import { isBuiltin, isSupplied, KEYWORDS } from "../../python/known_names.ts";
import { lineAt } from "../../python/reading.ts";
import { obstacleTo, renamed, type Renaming } from "../../python/rename.ts";
import { isIdentifier, normalName } from "../../python/words.ts";
import { quote } from "../../text/excerpts.ts";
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
  const plan = new Map(concerned.map((cell) => [cell.index, replacementsIn(cell, renaming)]));
  for (const [index, replacements] of plan) if (replacements.length === 0) plan.delete(index);

  const user = new Trace(program.cells).steps.find(({ ambiguous }) => ambiguous.includes(from))?.cell ??
    (isSupplied(from) ? earlyUserOf(from, concerned) : undefined);
  if (user) {
    const other = isSupplied(from) ? "the builtin or the platform's name" : "what a star import, %run or exec defines";
    throw unsafe(`a use in cell ${user.index} may mean ${other}`, BY_HAND);
  }
  return concerned.some((cell) => declares(cell, from)) ? plan : new Map();
}

/** The program as if the renames had been made in it, as far as they can be. */
export function withRenames(program: Program, renamings: readonly Renaming[], analyzer: Analyzer): Program {
  if (renamings.length === 0) return program;
  const cells = program.cells.map((original) =>
    renamings.reduce((cell, renaming) => {
      if (cell.source.isForeign || !cell.source.words.has(renaming.from)) return cell;
      return {
        ...cell,
        source: analyzer.sourceOf(applyReplacements(cell.source.text, replacementsIn(cell, renaming))),
      };
    }, original)
  );
  return { ...program, cells };
}

function replacementsIn(cell: CodeCell, renaming: Renaming): Replacement[] {
  const reading = cell.source.reading;
  return reading.kind === "understood" ? renamed(cell.source.text, reading, renaming) : [];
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
  const obstacle = obstacleTo(renaming, reading);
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
