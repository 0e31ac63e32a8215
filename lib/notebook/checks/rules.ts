/** The table of rules, and the ways to run it: over a notebook, over its Python, and over a write. */
import type { Words } from "../../base/words.ts";
import { listSome } from "../../text/excerpts.ts";
import type { Draft } from "../edit/draft.ts";
import type { Program } from "../flow/program.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { codeFaults, savedErrors } from "./code.ts";
import { conflictedCells } from "./conflicts.ts";
import { hazards } from "./hazards.ts";
import { newLanguageConflict } from "./language.ts";
import { brokenLinks, newlyBrokenLinks } from "./links.ts";
import type { CheckedNotebook, Rule, RuleKind } from "./rule.ts";
import { damagedLatex, lockedCells, lostLines, newSourceSlips } from "./slips.ts";
import { checkStored } from "./stored.ts";
import { writeOf } from "./write.ts";

const RULES: readonly Rule[] = [
  { kind: "format", inNotebook: ({ notebook }) => checkStored(notebook).problems },
  { kind: "format", inNotebook: conflictedCells },
  { kind: "format", inNotebook: hazards },
  { kind: "code", inProgram: codeFaults },
  { kind: "content", inNotebook: savedErrors },
  { kind: "slip", inNotebook: damagedLatex, inWrite: newSourceSlips },
  { kind: "slip", inWrite: lostLines },
  { kind: "slip", inWrite: lockedCells },
  { kind: "slip", inWrite: newLanguageConflict },
  { kind: "content", inNotebook: brokenLinks, inWrite: newlyBrokenLinks },
];

/** What the rules of these kinds find in a notebook: errors first, and otherwise down the page. */
export async function diagnose(subject: CheckedNotebook, kinds: readonly RuleKind[]): Promise<Diagnostic[]> {
  const found: Diagnostic[][] = [];
  for (const { kind, inNotebook } of RULES) {
    if (inNotebook && kinds.includes(kind)) found.push(await inNotebook(subject));
  }
  const rank = ({ severity }: Diagnostic): number => severity === "error" ? 0 : 1;
  return found.flat().sort((a, b) => rank(a) - rank(b) || (a.index ?? -1) - (b.index ?? -1));
}

/** What the rules find in a notebook's Python, in the order of the cells. */
export function diagnoseProgram(program: Program): Diagnostic[] {
  return RULES.flatMap(({ inProgram }) => inProgram?.(program) ?? []);
}

/** One warning for each kind of slip that a finished draft brings in. They block and alter nothing. */
export async function slipWarnings(draft: Draft): Promise<Words[]> {
  const write = writeOf(draft);
  const found: Diagnostic[][] = [];
  for (const { inWrite } of RULES) if (inWrite) found.push(await inWrite(write));
  const inOrder = found.flat().sort((a, b) => (a.index ?? -1) - (b.index ?? -1));
  return Array.from(Map.groupBy(inOrder, ({ code }) => code).values(), warningOf);
}

function warningOf(alike: readonly Diagnostic[]): Words {
  const { message, remedy } = alike[0]!;
  const others = [...new Set(alike.flatMap(({ index }) => index ?? []))].slice(1);
  const likewise = others.length > 0 ? ` Likewise cell${others.length > 1 ? "s" : ""} ${listSome(others)}.` : "";
  return [message, remedy ? [" ", remedy] : "", likewise];
}
