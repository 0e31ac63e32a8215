/**
 * The shape of an argument, as plain data in the few terms that every model's API takes. A schema library would
 * have to be pruned to these terms and taught untidy input, and loading one takes a quarter of a command's time.
 * @module
 */
import type { Vocabulary } from "../notebook/pick/words.ts";

export interface Schema<Value = unknown> extends Marks {
  readonly type: "object" | "array" | "string" | "integer" | "boolean";
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  /** An object without them is passed on as it came. */
  readonly properties?: Shape;
  readonly isOptional?: boolean;
  readonly least?: number;
  /** Never set: it carries the type of the checked value. */
  readonly value?: readonly [Value];
}

/** What the runner and the front ends must know of an argument. None of them goes by an argument's name. */
export interface Marks {
  /** It names a file or a folder. The order of calls, `--root` and `--read-only` follow from this. */
  readonly path?: "read" | "written";
  /** It picks cells. Where picking none means all, an empty value is refused. */
  readonly picksCells?: boolean;
  /** Whether this value names one cell of one notebook, and so cannot apply to a folder. */
  readonly namesCell?: (value: never, vocabulary: Vocabulary) => boolean;
  /** Whether it has Python read in the midst of an edit, which cannot wait for the parser to load. */
  readonly readsCode?: true | ((value: unknown) => boolean);
  /** "" or [] is a value, and does not mean "not given". */
  readonly emptyIsMeant?: boolean;
  /** Text that is only looked for, and so may hold anything that a file does. */
  readonly isSought?: boolean;
  /** A cell's text. It may come as a list of lines, or from standard input. */
  readonly isSource?: boolean;
  /** It guards a write, so on the command line an empty one is an unset variable and not a wish. */
  readonly isGuard?: boolean;
  /** A switch that also takes a whole number from 0. */
  readonly takesCount?: boolean;
  /** An object that the tool checks by itself. Its `properties` serve the listing, and give its members' marks. */
  readonly isCheckedByTool?: boolean;
  /** `unlisted` works but is not worth its room in the tool list; `cli` is for the command line alone. */
  readonly offer?: "unlisted" | "cli";
  /** As a positional it is left out when one of these flags says the same. */
  readonly standIns?: readonly string[];
}

export type Shape = Readonly<Record<string, Schema>>;
export type Arguments = Readonly<Record<string, unknown>>;

export type Optional<Value> = Schema<Value | undefined> & { readonly isOptional: true };

/** A schema for each member of `Args`, so that the compiler holds the two to each other. */
export type ShapeOf<Args> = {
  readonly [Name in keyof Required<Args>]: undefined extends Args[Name] ? Optional<Args[Name]> : Schema<Args[Name]>;
};

/** Each value in `args`, at any depth, with its schema. */
export function* valuesIn(shape: Shape, args: Arguments): Generator<[unknown, Schema]> {
  for (const name in args) {
    const [value, schema] = [args[name], Object.hasOwn(shape, name) ? shape[name] : undefined];
    if (!schema || value === undefined || value === null) continue;
    yield [value, schema];
    const properties = schema.items?.properties;
    if (properties && Array.isArray(value)) {
      for (const item of value) yield* valuesIn(properties, item);
    }
  }
}

/** As JSON Schema, for the tool list. */
export interface PortableSchema {
  readonly type: Schema["type"];
  readonly properties?: Readonly<Record<string, PortableSchema>>;
  readonly required?: readonly string[];
  readonly items?: PortableSchema;
  readonly enum?: readonly string[];
}

export function portable({ type, properties, items, enum: choices }: Schema): PortableSchema {
  const members = Object.entries(properties ?? {}).filter(([, schema]) => !schema.offer);
  return {
    type,
    ...(properties && {
      properties: Object.fromEntries(members.map(([name, schema]) => [name, portable(schema)])),
      required: members.flatMap(([name, { isOptional }]) => isOptional ? [] : name),
    }),
    ...(items && { items: portable(items) }),
    ...(choices && { enum: choices }),
  };
}

export function optional<Value>(schema: Schema<Value>): Optional<Value> {
  return { ...schema, isOptional: true };
}

export function unlisted<S extends Schema>(schema: S): S {
  return { ...schema, offer: "unlisted" };
}

export function cliOnly<S extends Schema>(schema: S): S {
  return { ...schema, offer: "cli" };
}

export function pathTo(access: "read" | "written", description: string): Schema<string> {
  return { ...text(description), path: access };
}

export function text(description?: string): Schema<string> {
  return { type: "string", description };
}

export function optionalText(description?: string): Optional<string> {
  return optional(text(description));
}

export function choice<Word extends string>(words: readonly Word[], description: string): Schema<Word> {
  return { type: "string", enum: words, description };
}

export function flag(description: string): Optional<boolean> {
  return { type: "boolean", description, isOptional: true };
}

export function integer(description?: string): Schema<number> {
  return { type: "integer", description };
}

/** A negative one passes here, to be refused where the message can give the number of cells. */
export function position(description: string): Optional<number> {
  return optional(integer(description));
}

export function countFrom(least: number, description: string): Optional<number> {
  return { ...position(description), least };
}

export function list<Item>(items: Schema<Item>, description: string): Schema<readonly Item[]> {
  return { type: "array", items, description };
}

export function texts(description: string): Optional<readonly string[]> {
  return optional(list(text(), description));
}

export function anyObject(description?: string): Schema<Arguments> {
  return { type: "object", description };
}

export function record<Members>(properties: ShapeOf<Members>): Schema<Members> {
  return { type: "object", properties };
}
