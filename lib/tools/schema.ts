/** The kinds of argument. zod's small build serves, since loading the full one takes a quarter of a command's time. */
import * as z from "zod/mini";

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  return schema.check(z.describe(description));
}

export function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return described(z.optional(schema), description);
}

export function text(description: string): z.ZodMiniString<string> {
  return described(z.string(), description);
}

export function optionalText(description: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return optional(z.string(), description);
}

export function texts(description: string): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString<string>>> {
  return optional(z.array(z.string()), description);
}

export function flag(description: string): z.ZodMiniOptional<z.ZodMiniBoolean<boolean>> {
  return optional(z.boolean(), description);
}

/** A negative one passes here, to be refused where the message can give the number of cells. */
export function position(description: string): z.ZodMiniOptional<z.ZodMiniNumberFormat> {
  return optional(z.int(), description);
}

export function countFrom(least: number, description: string): z.ZodMiniOptional<z.ZodMiniNumberFormat> {
  return optional(z.int().check(z.minimum(least)), description);
}

/** A value that `accepts` judges and that is passed on as it came. `type` is what the tool list calls it. */
export function custom<T>(type: "object" | "boolean", accepts: (value: unknown) => boolean): z.ZodMiniCustom<T, T> {
  return z.custom<T>(accepts).check(z.meta({ type }));
}
