import * as z from "zod/mini";

/** The part of JSON Schema that every model's API takes. */
export interface PortableSchema {
  readonly type: "object" | "array" | "string" | "integer" | "boolean";
  readonly description?: string;
  readonly properties?: Readonly<Record<string, PortableSchema>>;
  readonly required?: readonly string[];
  readonly items?: PortableSchema;
  readonly enum?: readonly string[];
}

const converted = new WeakMap<z.ZodMiniType, PortableSchema>();

export function portableSchema(schema: z.ZodMiniType): PortableSchema {
  if (!converted.has(schema)) {
    converted.set(schema, prune(z.toJSONSchema(schema, { unrepresentable: "any" }) as PortableSchema, true));
  }
  return converted.get(schema)!;
}

/** Only the portable keywords, and descriptions if they are wanted. */
export function prune(schema: PortableSchema, isDescribed: boolean): PortableSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, prune(inner, isDescribed)]);
  return {
    type: schema.type,
    ...(isDescribed && schema.description && { description: schema.description }),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(schema.required && { required: schema.required }),
    ...(schema.items && { items: prune(schema.items, isDescribed) }),
    ...(schema.enum && { enum: schema.enum }),
  };
}
