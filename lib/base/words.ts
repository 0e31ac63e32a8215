/**
 * Text for a user in which tools and arguments stay data, so that each front end spells them its own way: a model
 * reads `repair_notebook with upgrade: true` where a terminal shows `nb-edit repair-notebook --upgrade`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const remedy = say`Run ${toolCall("repair_notebook", { conflicts: "ours" })}, without ${argument("dry_run")}.`;
 * assert.equal(spell(remedy), 'Run repair_notebook with conflicts: "ours", without dry_run.');
 * ```
 *
 * @module
 */

export interface ToolMention {
  readonly kind: "tool";
  readonly name: string;
  readonly args: Readonly<Record<string, unknown>>;
}

export interface ArgumentMention {
  readonly kind: "argument";
  readonly name: string;
  /** `undefined` if only the name is meant. */
  readonly value: unknown;
}

export type Mention = ToolMention | ArgumentMention;
export type Words = string | Mention | readonly Words[];

/** How one front end names tools and arguments; `undefined` for a tool that its user cannot see. */
export type Dialect = (mention: Mention) => string | undefined;

export function toolCall(name: string, args: ToolMention["args"] = {}): Mention {
  return { kind: "tool", name, args };
}

export function argument(name: string, value?: unknown): Mention {
  return { kind: "argument", name, value };
}

/** A template whose mentions are kept as they are. */
export function say(texts: TemplateStringsArray, ...inserts: readonly (Words | number)[]): Words {
  return texts.map((text, at) => {
    const insert = inserts[at] ?? "";
    return [text, typeof insert === "number" ? String(insert) : insert];
  });
}

export function joinWords(items: readonly Words[], separator: string): Words {
  return items.map((item, at) => at === 0 ? item : [separator, item]);
}

/** A sentence that names a tool which the dialect lacks is left out, since nobody could follow it. */
export function spell(words: Words, dialect: Dialect = toolDialect): string {
  const pieces = piecesOf(words, dialect);
  if (!pieces.includes(undefined)) return pieces.join("");
  const sentences: (string | undefined)[][] = [[]];
  for (const character of pieces.flatMap((piece) => piece === undefined ? undefined : [...piece])) {
    const sentence = sentences.at(-1)!;
    if (character === "\n" || (character === " " && sentence.at(-1) === ".")) sentences.push([character]);
    else sentence.push(character);
  }
  return sentences.filter((sentence) => !sentence.includes(undefined)).flat().join("").trim();
}

function piecesOf(words: Words, dialect: Dialect): (string | undefined)[] {
  if (typeof words === "string") return [words];
  return "kind" in words ? [dialect(words)] : words.flatMap((part) => piecesOf(part, dialect));
}

/** The names as MCP and the library have them. */
export function toolDialect(mention: Mention): string {
  if (mention.kind === "argument") {
    return mention.value === undefined ? mention.name : `${mention.name}: ${JSON.stringify(mention.value)}`;
  }
  const args = Object.entries(mention.args).map(([name, value]) => toolDialect(argument(name, value)));
  return args.length > 0 ? `${mention.name} with ${args.join(", ")}` : mention.name;
}
