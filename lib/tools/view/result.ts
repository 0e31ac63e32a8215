/** From a tool's reply to what a front end sends. Every reply passes here, so its limits hold for every tool. */
import type { Image } from "../../notebook/outputs/images.ts";
import { clip } from "../../text/excerpts.ts";
import { ENVELOPE, fitted, wellFormed } from "./limits.ts";
import { type Audience, cutToBytes, type Page } from "./page.ts";
import type { Reply } from "./reply.ts";

const MOST_WARNINGS = 20;
const LONGEST_WARNING = 800;
/** The characters of a JSON reply that its warnings may take. */
const WARNING_ROOM = 5000;

export interface Result {
  /** Text if the request had a medium, else JSON data. */
  readonly content: string | object;
  /** Those that the content could not hold, because it is a list. */
  readonly warnings: readonly string[];
  readonly images: readonly Image[];
  readonly isNegative: boolean;
  readonly revForView?: string;
}

export function asText(reply: Reply<object>, warnings: readonly string[], page: Page): Result {
  const { budget } = page.medium;
  page.addPreamble(warningsToShow(warnings, budget).map((warning) => `Warning: ${warning}`), "bad");
  reply.text(page);
  return resultOf(reply, cutToBytes(page.toString().toWellFormed(), budget), []);
}

/** `modelLimit` is the most characters that a model gets. */
export function asJson(
  reply: Reply<object>,
  allWarnings: readonly string[],
  audience: Audience,
  modelLimit: number,
): Result {
  const limit = audience.most(modelLimit);
  const warnings = wellFormed(warningsToShow(allWarnings, limit));
  let data = wellFormed(reply.json(audience));
  if (limit < Infinity) data = fitted(data, limit - ENVELOPE - JSON.stringify(warnings).length);
  if (Array.isArray(data) || warnings.length === 0) return resultOf(reply, data, warnings);
  return resultOf(reply, { ...data, warnings }, []);
}

/** Each warning once, and only the first few in a reply that has a limit. */
function warningsToShow(warnings: readonly string[], limit: number): string[] {
  const distinct = [...new Set(warnings)];
  if (limit === Infinity) return distinct;
  const shown: string[] = [];
  let room = WARNING_ROOM;
  for (const warning of distinct.slice(0, MOST_WARNINGS).map((text) => clip(text, LONGEST_WARNING))) {
    room -= JSON.stringify(warning).length;
    if (room < 0) break;
    shown.push(warning);
  }
  return shown.length < distinct.length ? [...shown, `And ${distinct.length - shown.length} more warnings.`] : shown;
}

function resultOf(
  { images = [], isNegative = false, revForView }: Reply<object>,
  content: string | object,
  warnings: string[],
): Result {
  return { content, warnings, images, isNegative, revForView };
}
