/**
 * The shape of an argument, as plain data in the few terms that every model's API takes. A schema library would
 * have to be pruned to these terms and taught untidy input, and loading one takes a quarter of a command's time.
 * @module
 */

export interface Schema<Value = unknown> {
  readonly type: "object" | "array" | "string" | "integer" | "boolean";
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  /** An object without them is passed on as it came. */
  readonly properties?: Shape;
  readonly isOptional?: boolean;
  readonly least?: number;
  /** A switch that also takes a whole number from 0. */
  readonly takesCount?: boolean;
  /** Never set: it carries the type of the checked value. */
  readonly value?: Value;
}

export type Shape = Readonly<Record<string, Schema>>;

export type ValuesOf<S extends Shape> = {
  readonly [Name in keyof S]: S[Name] extends Schema<infer Value> ? Value | OrAbsent<S[Name]> : never;
};
type OrAbsent<S> = S extends { readonly isOptional: true } ? undefined : never;

export type Optional<Value> = Schema<Value> & { readonly isOptional: true };

/** As JSON Schema, for the tool list. */
export interface PortableSchema {
  readonly type: Schema["type"];
  readonly properties?: Readonly<Record<string, PortableSchema>>;
  readonly required?: readonly string[];
  readonly items?: PortableSchema;
  readonly enum?: readonly string[];
}

export function portable({ type, properties, items, enum: choices }: Schema): PortableSchema {
  const members = Object.entries(properties ?? {});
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

export function list<Item>(items: Schema<Item>, description: string): Schema<Item[]> {
  return { type: "array", items, description };
}

export function texts(description: string): Optional<string[]> {
  return optional(list(text(), description));
}

export function anyObject(description?: string): Schema<Record<string, unknown>> {
  return { type: "object", description };
}

export function record<S extends Shape>(properties: S): Schema<ValuesOf<S>> {
  return { type: "object", properties };
}
