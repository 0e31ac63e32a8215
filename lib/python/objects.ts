/** Which object an expression reaches, and which objects a value shares with the names in it. */
import { drawsFigure } from "./calls.ts";
import { type ObjectLink, type Receiver, SLICE } from "./effects.ts";
import { isBuiltin, setOf } from "./known_names.ts";
import type { Node, NodeOf } from "./parser.ts";

/** The way from a name to what is changed, as in `x["a"].b[0]`. */
export interface AccessPath {
  readonly name: string;
  /** How many attributes and items lie on the way. */
  readonly length: number;
  /** The column or entry through which it leads. */
  readonly key: string | undefined;
}

export type Share = Pick<ObjectLink, "other" | "relation" | "label" | "through">;

const INDEXERS = setOf("at iat iloc loc");
const VIEWS = setOf("T flat values");
/** These attributes are numbers or tuples, which nothing can change. */
const MEASURES = setOf("dtype ndim shape size");
/** What a frame or a dataset has besides its columns and methods. */
const WHOLE_ATTRIBUTES = setOf(`
  T array at attrs axes cat columns coords data data_vars dims dt dtype dtypes empty flat hasnans hvplot iat iloc index
  loc nbytes ndim plot schema shape size sizes sparse str style values variables`);
const METHODS_GIVING_PARTS = setOf("get setdefault");
const METHODS_GIVING_VIEWS = setOf("cursor items parameters ravel reshape values view");
const ITERATING_FUNCTIONS = setOf("enumerate iter list reversed sorted tqdm tuple zip");
/** A pipeline fits the very estimators that it was given. */
const PIPELINES = setOf("Pipeline make_pipeline");

export function pathOf(node: Node): AccessPath | undefined {
  let length = 0;
  let key: string | undefined;
  while (node.nodeType !== "Name") {
    if (node.nodeType === "Call" && METHODS_GIVING_PARTS.has(methodOf(node) ?? "")) node = node.func;
    if (node.nodeType !== "Attribute" && node.nodeType !== "Subscript") return undefined;
    const selection = node.nodeType === "Subscript" ? selectionOf(node) : undefined;
    // GeoPandas works out many attributes from this column.
    key = selection?.keys.length === 1 && selection.keys[0] !== "geometry" ? selection.keys[0] : undefined;
    node = selection?.name ?? node.value;
    if (node.nodeType === "Attribute" && INDEXERS.has(node.attr)) node = node.value;
    length++;
  }
  return { name: node.id, length, key };
}

interface KeyedRead {
  readonly name: NodeOf<"Name">;
  readonly keys: readonly string[];
  /** What else the expression evaluates. */
  readonly rest?: Node;
}

/** The columns or entries that `x["a"]`, `x[["a", "b"]]`, `x.loc[rows, "a"]` or `x.groupby("a")["b"]` is about. */
export function selectionOf({ value, slice }: NodeOf<"Subscript">): KeyedRead | undefined {
  if (value.nodeType === "Attribute" && value.attr === "loc" && value.value.nodeType === "Name") {
    const [rows, columns] = slice.nodeType === "Tuple" && slice.elts.length === 2 ? slice.elts : [];
    const keys = columns && stringsOf(columns);
    return keys && { name: value.value, keys, rest: rows };
  }
  const keys = stringsOf(slice);
  if (!keys) return undefined;
  if (value.nodeType === "Name") return { name: value, keys };
  if (value.nodeType !== "Call" || value.func.nodeType !== "Attribute" || value.func.attr !== "groupby") {
    return undefined;
  }
  const groups = value.args.length === 1 && value.keywords.length === 0 ? stringsOf(value.args[0]!) : undefined;
  const name = value.func.value;
  return groups && name.nodeType === "Name" ? { name, keys: [...groups, ...keys] } : undefined;
}

/** `x.a` is `x["a"]` to a frame, unless the frame has an attribute of that name. */
export function columnOf({ value, attr }: NodeOf<"Attribute">): KeyedRead | undefined {
  const isColumn = value.nodeType === "Name" && !WHOLE_ATTRIBUTES.has(attr) && !/^(?:_|is_)/.test(attr);
  return isColumn ? { name: value, keys: [attr] } : undefined;
}

function stringsOf(node: Node): string[] | undefined {
  const strings: string[] = [];
  for (const item of node.nodeType === "List" ? node.elts : [node]) {
    if (item.nodeType !== "Constant" || typeof item.value !== "string") return undefined;
    strings.push(item.value);
  }
  return strings;
}

/** How the value of an expression stands to the objects of the names in it. A new object shares nothing. */
export function sharesOf(node: Node): Share[] {
  switch (node.nodeType) {
    case "Name":
      return [{ other: node.id, relation: "same" }];
    case "IfExp":
      return [node.body, node.orelse].flatMap(sharesOf);
    case "BoolOp":
      return node.values.flatMap(sharesOf);
    case "NamedExpr":
      return sharesOf(node.value);
    case "List":
    case "Tuple":
    case "Set":
      return heldIn(node.elts);
    case "Dict":
      return heldIn(node.values);
    case "Attribute":
      if (MEASURES.has(node.attr)) return [];
      return VIEWS.has(node.attr) ? viewsOf(sharesOf(node.value)) : partsOf(sharesOf(node.value), node.attr);
    case "Subscript":
      return sharesOfItem(node);
    case "Call":
      return sharesOfResult(node);
    default:
      return [];
  }
}

/** What a loop over this expression gives to its variables. */
export function sharesOfElements(node: Node): Share[] {
  const isWrapper = node.nodeType === "Call" && node.func.nodeType === "Name" && ITERATING_FUNCTIONS.has(node.func.id);
  return isWrapper ? node.args.flatMap(sharesOfElements) : partsOf(sharesOf(node));
}

export function partsOf(shares: readonly Share[], label?: string): Share[] {
  return shares.map((share): Share => {
    if (share.relation === "part" || share.relation === "drawn") return share;
    return share.relation === "holds" ? { ...share, relation: "view" } : { ...share, relation: "part", label };
  });
}

/** What a container shares once these values are in it. */
export function heldIn(values: readonly Node[]): Share[] {
  const whole = values.flatMap(sharesOf).filter(({ relation }) => relation === "same" || relation === "holds");
  return whole.map(({ other }) => ({ other, relation: "holds" }));
}

function viewsOf(shares: readonly Share[], label?: string): Share[] {
  return shares.map((share) => share.relation === "same" ? { ...share, relation: "view", label } : share);
}

function sharesOfItem({ value, slice }: NodeOf<"Subscript">): Share[] {
  const kinds = (slice.nodeType === "Tuple" ? slice.elts : [slice]).map(({ nodeType }) => nodeType);
  // A mask or a list of columns selects a copy.
  if (kinds.some((kind) => kind === "List" || kind === "Compare") || isMask(slice)) return [];
  return kinds.includes("Slice") ? viewsOf(sharesOf(value), SLICE) : partsOf(sharesOf(value), stringsOf(slice)?.[0]);
}

function isMask(node: Node): boolean {
  if (node.nodeType === "UnaryOp") return node.op.nodeType === "Invert";
  if (node.nodeType === "BinOp") return node.op.nodeType === "BitAnd" || node.op.nodeType === "BitOr";
  return node.nodeType === "Call" && node.func.nodeType === "Attribute";
}

function sharesOfResult(node: NodeOf<"Call">): Share[] {
  const { func, args } = node;
  if (func.nodeType === "Attribute") {
    if (func.attr === "fit") return sharesOf(func.value);
    if (METHODS_GIVING_PARTS.has(func.attr)) return partsOf(sharesOf(func.value));
    if (METHODS_GIVING_VIEWS.has(func.attr)) return viewsOf(sharesOf(func.value));
    const canvas = drawsFigure(func.attr) ? pathOf(func.value) : undefined;
    if (canvas) return [{ other: canvas.name, relation: "drawn" }];
  }
  if (func.nodeType === "Name" && PIPELINES.has(func.id)) {
    return heldIn(args).map(({ other }) => ({ other, relation: "view" }));
  }
  // An optimiser changes the model whose parameters it was given.
  const optimised = args.filter((argument) => methodOf(argument) === "parameters").flatMap(sharesOf);
  return [...optimised, ...viewsOf(passedIn(node))];
}

/** The objects that a call gives to what may be a function or a class of the notebook. */
export function passedIn({ func, args, keywords }: NodeOf<"Call">): (Share & { through: Receiver })[] {
  if (func.nodeType !== "Name" || isBuiltin(func.id)) return [];
  const passed: (Share & { through: Receiver })[] = [];
  const note = (argument: Node, parameter: number | string): void => {
    if (argument.nodeType === "Call" && argument.func.nodeType === "Name") return;
    for (const share of sharesOf(argument)) passed.push({ ...share, through: { callee: func.id, parameter } });
  };
  args.forEach(note);
  for (const { arg, value } of keywords) if (arg) note(value, arg);
  return passed;
}

function methodOf(node: Node): string | undefined {
  return node.nodeType === "Call" && node.func.nodeType === "Attribute" ? node.func.attr : undefined;
}
