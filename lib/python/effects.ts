/** What running some code does to global names, in the order in which it does it. */

export type Effect = Read | Bind | Change | Run | Guess | Unknown;

/** What a function, or all the methods of a class, do when called. */
export type Body = readonly Effect[];

/** When the name must exist: at this point; by the time that a function is called; or not at all. */
export type Need = "now" | "ever" | "never";

export interface Read {
  readonly kind: "read";
  readonly name: string;
  /** In the source. */
  readonly offset: number;
  readonly need: Need;
  /** It is not in a branch, a loop or a `try`. */
  readonly isSure: boolean;
  /** The value is called on the spot. */
  readonly isCall: boolean;
  /** This code has bound the name on every way here or, in a function, to its definition. */
  readonly isOwn: boolean;
}

export interface Bind {
  readonly kind: "bind";
  readonly name: string;
  readonly offset: number;
  readonly isSure: boolean;
  readonly value: Bound;
}

export type Bound =
  | { readonly kind: "data" }
  /** `what` is the same for imports of the same thing. */
  | { readonly kind: "import"; readonly what: string }
  | { readonly kind: "function" | "lambda" | "class"; readonly body: Body }
  /** The value of another global, or what calling that returned. */
  | { readonly kind: "alias" | "result"; readonly of: string };

/** `x[i] =` or `x.a =`; `x.f()`; `del x`. */
export interface Change {
  readonly kind: "store" | "method" | "delete";
  readonly name: string;
  readonly isSure: boolean;
}

/** A function without a name, which whatever receives it may call. */
export interface Run {
  readonly kind: "run";
  readonly body: Body;
}

/** Something that is not understood may read or define this name. */
export interface Guess {
  readonly kind: "guess";
  readonly name: string;
}

/** Any name may be defined from here on. */
export interface Unknown {
  readonly kind: "unknown";
  /** For a reader: "a star import". */
  readonly what: string;
}

export const DATA: Bound = { kind: "data" };

/** The function that an effect makes, if any. */
export function bodyOf(effect: Effect): Body | undefined {
  if (effect.kind === "run") return effect.body;
  return effect.kind === "bind" && "body" in effect.value ? effect.value.body : undefined;
}

/** The effects, each followed by those of the function that it makes. */
export function withBodies(effects: readonly Effect[]): Effect[] {
  const all: Effect[] = [];
  for (const effect of effects) {
    all.push(effect);
    for (const inner of bodyOf(effect) ?? []) all.push(inner);
  }
  return all;
}
