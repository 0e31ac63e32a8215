/** Brings a script up to a notebook's cells, and changes no line that it need not. */
import { haveSameText } from "../../notebook/model/cell.ts";
import { type Alignment, originsOf, type Stretch } from "./align.ts";
import { type Block, joinBlocks, lossIn } from "./blocks.ts";
import type { Loss, ScriptText } from "../format.ts";
import { changeSection, fencedHeader, findHeader, frontMatterOf, type HeaderChange } from "./header.ts";
import { areSame, blankTail, carryLines, isBlank, type Line, newLine, textsOf } from "../lines.ts";
import { contentKey, type PlainCell } from "../plain_cell.ts";
import { readCell, readCells } from "./read_cell.ts";
import type { Script } from "./script.ts";
import { linesFrom, usualGap } from "./spacing.ts";
import { usualForm, writeCell } from "./write_cell.ts";

/** A cell's new lines, and what is known of its old ones. */
interface PendingBlock extends Block {
  /** The position of its stretch; -1 if it is new. */
  readonly origin: number;
  /** More than one line differs, which may call for other gaps around it. */
  readonly isRewritten: boolean;
}

/** `changes` are for the header's metadata, and are left out if the script has none. */
export async function updateScript(
  { script, stretches, hasFrontMatter }: Alignment,
  cells: readonly PlainCell[],
  changes: readonly HeaderChange[],
): Promise<ScriptText> {
  const { file, style } = script;
  const frontMatter = hasFrontMatter ? frontMatterOf(cells[0], style) : undefined;
  const isFrontKept = frontMatter !== undefined && cells[0]!.source === stretches[0]!.cell.source;
  const [held, skipped] = [stretches.slice(Number(hasFrontMatter)), Number(frontMatter !== undefined)];
  const wanted = cells.slice(skipped);

  const losses: Loss[] = [];
  const drafts = originsOf(wanted, held.map(({ cell }) => cell)).map((origin, at): PendingBlock => {
    const [cell, stretch] = [wanted[at]!, held[origin]];
    const draft = stretch
      ? { ...changedBlock(script, stretch, cell, at === 0), origin }
      : { cell, lines: writeCell(cell, style).map(newLine), gap: undefined, origin, isRewritten: true };
    const isEdited = !stretch || !haveSameText(cell, stretch.cell);
    const loss = isEdited ? lossIn(draft, at + skipped, style) : undefined;
    if (loss) losses.push(loss);
    return draft;
  });
  const blocks = drafts.map((draft, at) =>
    keepsGap(draft, drafts[at + 1], held, script) ? draft : { ...draft, gap: undefined }
  );

  const top = await changedHeader(script, hasFrontMatter && !isFrontKept ? frontMatter ?? [] : undefined, changes);
  // A blank line parts the header from the cells, and goes with the last of them. Without a header it would be a cell.
  const hasYaml = top.length > script.header.start;
  const oldSpace = file.lines.slice(script.header.end, held[0]?.start);
  const losesYaml = !hasYaml && script.header.end > script.header.start;
  let space = losesYaml || (held.length > 0 && blocks.length === 0) ? [] : oldSpace;
  if (held.length === 0 && blocks.length > 0 && oldSpace.length === 0 && hasYaml) space = [newLine("")];
  const lines = [...top, ...space, ...joinBlocks(blocks, style)];
  return { text: file.print(lines).toWellFormed(), losses };
}

function changedBlock(
  script: Script,
  stretch: Stretch,
  cell: PlainCell,
  isFirst: boolean,
): Omit<PendingBlock, "origin"> {
  const { file, style } = script;
  const { start, end } = stretch;
  const read = readCell(file.texts.slice(start, end), 0, style);
  const isMarked = read.bodyStart > 0;
  const isJson = read.form.isJson || (read.form.keys.length === 0 && usualForm(cell, style).isJson);
  const form = { ...read.form, isJson };
  const old = writeCell(stretch.cell, style, form);
  let wanted = writeCell(cell, style, form);
  const isChanged = !areSame(old, wanted);
  // Text that holds the quotes around it can only be written as comments.
  if (isChanged && form.quotes && cell.source.includes(form.quotes.close.trim())) {
    wanted = writeCell(cell, style, { ...form, quotes: undefined });
  }

  const gapStart = end - Math.max(0, blankTail(file.texts.slice(start, end)) - blankTail(old));
  const stored = [...isMarked ? [] : [newLine(old[0]!)], ...file.lines.slice(start, gapStart)];
  let lines = stored;
  if (isChanged) {
    const marker = wanted[0] === old[0] ? stored[0]! : newLine(wanted[0]!);
    lines = [marker, ...carryLines(stored.slice(1), old.slice(1), wanted.slice(1))];
    // A kept line may mean something else among new neighbours, as a magic does that is now inside a string.
    const meaning = (texts: readonly string[]): string[] => readCells(texts, style).map(contentKey);
    if (!areSame(meaning(textsOf(lines)), meaning(wanted))) lines = wanted.map(newLine);
  }
  const [kept, had] = [new Set(lines), new Set(stored)];
  const isRewritten = kept.difference(had).size > 1 || had.difference(kept).size > 1;
  const body = textsOf(lines.slice(1));
  const staysUnmarked = !isMarked && isFirst && lines[0] === stored[0] &&
    (!isChanged || (!body.every(isBlank) && findHeader(body, style).end === 0));
  return { cell, lines: lines.slice(Number(staysUnmarked)), gap: file.lines.slice(gapStart, end), isRewritten };
}

/** A gap stays as long as the cells around it do. One that its author chose also stays beside other cells. */
function keepsGap(
  draft: PendingBlock,
  next: PendingBlock | undefined,
  held: readonly Stretch[],
  { file, style }: Script,
): boolean {
  const stretch = held[draft.origin];
  if (!stretch || !draft.gap) return false;
  const wasLast = draft.origin === held.length - 1;
  if (wasLast || !next) return wasLast && !next;
  if (next.origin === draft.origin + 1 && !draft.isRewritten && !next.isRewritten) return true;
  const old = file.texts.slice(stretch.start, stretch.end - draft.gap.length);
  return draft.gap.length !== usualGap(old, () => linesFrom(file.texts, stretch.end), style);
}

/** The lines up to the header's end. `frontMatter` is given only if it changes. */
async function changedHeader(
  { file, header, style }: Script,
  frontMatter: readonly string[] | undefined,
  changes: readonly HeaderChange[],
): Promise<Line[]> {
  const isSectionChanged = changes.length > 0 && header.jupyter.length > 0;
  if (!frontMatter && !isSectionChanged) return file.lines.slice(0, header.end);
  const linesAt = (positions: readonly number[]): Line[] => positions.map((at) => file.lines[at]!);
  const plain = (lines: readonly Line[]): string[] => lines.map((line) => style.uncommented(line.text));
  const commented = (lines: readonly string[]): string[] => lines.map((line) => style.commented(line));

  let [front, section] = [linesAt(header.frontMatter), linesAt(header.jupyter)];
  if (frontMatter) front = carryLines(front, commented(plain(front)), commented(frontMatter));
  if (isSectionChanged) {
    const { old, wanted } = await changeSection(plain(section), changes);
    // The library may fold a long value otherwise, and then its lines don't stand for the stored ones.
    section = carryLines(old.length === section.length ? section : [], commented(old), commented(wanted));
  }
  if (front.length + section.length === 0) return file.lines.slice(0, header.start);
  const [frontAt = Infinity, sectionAt = Infinity] = [header.frontMatter[0], header.jupyter[0]];
  const inside = sectionAt < frontAt && frontAt < Infinity ? [...section, ...front] : [...front, ...section];
  if (frontMatter && header.end === header.start) {
    return [...file.lines.slice(0, header.start), ...fencedHeader(frontMatter, style).map(newLine)];
  }
  return [...file.lines.slice(0, Math.min(frontAt, sectionAt, header.end - 1)), ...inside, file.lines[header.end - 1]!];
}
