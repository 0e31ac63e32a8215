/** What running some code does to global names, in the order in which it does it. */

export type Effect =
  | Read
  | Bind
  | Mutation
  | ObjectLink
  | Pass
  | ArgumentUse
  | Run
  | Calling
  | BlindCall
  | StateUse
  | Guess
  | Unknown;

/** One statement at the top of a source. A loop or an `if` is one, with all that it holds. */
export interface Statement {
  /** The same for statements that differ only in comments and layout. */
  readonly shape: number;
  readonly effects: readonly Effect[];
}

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
  /** This very statement has bound the name on every way here. */
  readonly isFresh: boolean;
  /** The only columns or entries that it looks at. */
  readonly keys: readonly string[] | undefined;
}

export interface Bind {
  readonly kind: "bind";
  readonly name: string;
  readonly offset: number;
  readonly isSure: boolean;
  readonly value: Bound;
}

export type Bound =
  /** Nothing changes a `constant`, and any use changes an `iterator`. `x += 1` leaves an `updated` object, or a new one. */
  | { readonly kind: "data" | "constant" | "iterator" | "figure" | "updated" }
  /** `what` is the same for imports of the same thing. `import a.b` binds "a", and `loads` is then "a.b". */
  | { readonly kind: "import"; readonly what: string; readonly loads: string }
  | { readonly kind: "function" | "lambda" | "class"; readonly body: Body }
  /** The value of another global, or what calling that returned. */
  | { readonly kind: "alias" | "result"; readonly of: string };

/** `x[i] =` or `x.a =`; `x.f()`, or anything else that need not change `x`; `del x`. */
export interface Mutation {
  readonly kind: "store" | "method" | "delete";
  readonly name: string;
  readonly isSure: boolean;
  /** This very statement has bound the name on every way here. */
  readonly isFresh?: boolean;
  /** The only column or entry that it touches. */
  readonly key?: string;
  /** It changes something that the object holds, as `x[0].append(1)` does. */
  readonly isDeep?: boolean;
  /** The method's name, if methods of that name usually only read. */
  readonly reader?: string;
}

/**
 * How one object stands to another: it is the `same`; a `view` of the same data; a `part` taken from it; a container
 * that `holds` it; or `drawn` on it, if that is a figure.
 */
export type Relation = "same" | "view" | "part" | "holds" | "drawn";

/** The label of a view that is a slice. */
export const SLICE = "[:]";

/** The object of `name` shares something with that of `other`. */
export interface ObjectLink {
  readonly kind: "link";
  readonly name: string;
  readonly other: string;
  readonly relation: Relation;
  /** Of a part: the key or attribute under which it was found. Parts with different labels are different objects. */
  readonly label?: string | undefined;
  /** It holds only if this is a class of the notebook, or a function that returns that argument. */
  readonly through?: Receiver | undefined;
  /** It is about the object that the next binding of the name gives it. */
  readonly awaitsBind: boolean;
  /** This very statement has bound `other` on every way here. */
  readonly isFresh: boolean;
}

/** A parameter of a global function, by position or by keyword. */
export interface Receiver {
  readonly callee: string;
  readonly parameter: number | string;
}

/** The object is an argument of a function, which may change it. */
export interface Pass {
  readonly kind: "pass";
  readonly name: string;
  readonly to: Receiver;
}

/** In a body: the function or method `owner` changes one of its arguments, returns it, or passes it on. */
export interface ArgumentUse {
  readonly kind: "argument";
  readonly owner: string;
  readonly position: number;
  readonly keyword: string;
  readonly use: "change" | "return" | Receiver;
}

/** What a call shows. It is `nothing` for all that its name and place tell, and `anything` if its result is dropped. */
export type Shown = "nothing" | "text" | "figure" | "anything";

/** A call, a magic, or the display of a cell's last value. */
export interface Calling {
  readonly kind: "call";
  readonly shows: Shown;
}

/** A call of `name` or of something in it, whose result is dropped, and whose name does not tell what it is for. */
export interface BlindCall {
  readonly kind: "blind";
  readonly name: string;
  /** The global that is its first argument. */
  readonly subject: string | undefined;
}

/** State that no variable holds: a file, a display setting, the random generator. */
export interface StateUse {
  readonly kind: "state";
  /** One of `STATES`, or a file's. No variable can have such a name. */
  readonly name: string;
  readonly use: "read" | "change" | "reset";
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

export const CALLS: Readonly<Record<Shown, Calling>> = {
  nothing: { kind: "call", shows: "nothing" },
  text: { kind: "call", shows: "text" },
  figure: { kind: "call", shows: "figure" },
  anything: { kind: "call", shows: "anything" },
};

export const STATES = {
  figures: "plot settings",
  tables: "pandas options",
  arrays: "print options",
  random: "random state",
  setup: "set-up",
  backend: "plot backend",
  /** These two last only as long as their cell. */
  canvas: "current figure",
  modules: "state of modules",
} as const;

export const FILE_PREFIX = "file ";

/** NumPy adds its ending to a name that lacks it. */
export function fileState(path: string, use: StateUse["use"]): StateUse {
  return { kind: "state", name: FILE_PREFIX + path.replace(/^\.?\/|\.np[yz]$/g, ""), use };
}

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
