/** The idioms by which Python reaches its globals without naming them. */
import { lastNameOf } from "./calls.ts";
import type { Effect } from "./effects.ts";
import { setOf } from "./known_names.ts";
import type { Node } from "./parser.ts";
import { wordsOf } from "./words.ts";

const NAMESPACES = setOf("globals locals vars dir");
/** Members of IPython's shell that run code or hand out the globals. */
const SHELL_MEMBERS = setOf("ex magic push run_cell run_cell_magic run_line_magic user_ns");
const QUERIES = setOf("eval query");
const CATCH_NAME_ERROR = setOf("NameError Exception BaseException");

/** What this node, apart from its children, may define. */
export function hiddenEffectsOf(node: Node): Effect[] {
  if (mayDefineAnything(node)) return [{ kind: "unknown", what: "exec, or a write to the globals" }];
  if (node.nodeType === "Attribute" && node.ctx.nodeType === "Store" && isBuiltins(node.value)) {
    return [{ kind: "guess", name: node.attr }];
  }
  // `"x" in globals()` guards a use of `x`, and SymPy's `var("x y")` defines its symbols.
  const isGuard = node.nodeType === "Compare" && node.comparators.some(isNamespace);
  const named = isGuard ? node.left : node.nodeType === "Call" && calleeOf(node) === "var" ? node.args[0] : undefined;
  const text = named ? stringOf(named) : evaluatedBy(node);
  return text === "" ? [] : [...wordsOf(text)].map((name) => ({ kind: "guess", name }));
}

/** The text in which `eval("x + 1")`, `globals()["x"]` or `frame.query("a > @x")` looks up names. */
function evaluatedBy(node: Node): string {
  if (node.nodeType === "Subscript") return isNamespace(node.value) ? stringOf(node.slice) : "";
  if (node.nodeType !== "Call" || !QUERIES.has(calleeOf(node))) return "";
  const code = stringOf(node.args[0]);
  return node.func.nodeType === "Name" ? code : code.match(/@\S+/g)?.join(" ") ?? "";
}

function stringOf(node: Node | undefined): string {
  return node?.nodeType === "Constant" && typeof node.value === "string" ? node.value : "";
}

/** Whether a handler of this type lets the code above it try a name that may not exist. */
export function catchesNameError(type: Node | undefined): boolean {
  if (type?.nodeType === "Tuple") return type.elts.some(catchesNameError);
  return !type || (type.nodeType === "Name" && CATCH_NAME_ERROR.has(type.id));
}

function mayDefineAnything(node: Node): boolean {
  switch (node.nodeType) {
    case "Call":
      return (node.func.nodeType === "Name" && (node.func.id === "exec" || node.func.id === "execfile")) ||
        node.args.some((argument) => calleeOf(argument) === "globals");
    case "Subscript":
      return node.ctx.nodeType === "Store" && isNamespace(node.value);
    case "Attribute":
      if (isNamespace(node.value)) return node.attr === "update" || node.attr === "setdefault";
      return calleeOf(node.value) === "get_ipython" && SHELL_MEMBERS.has(node.attr);
    default:
      return false;
  }
}

function isBuiltins(node: Node): boolean {
  return node.nodeType === "Name" && /^(builtins|__builtins?__)$/.test(node.id);
}

function isNamespace(node: Node): boolean {
  return node.nodeType === "Call" && node.args.length === 0 && node.func.nodeType === "Name" &&
    NAMESPACES.has(node.func.id);
}

function calleeOf(node: Node): string {
  return node.nodeType === "Call" ? lastNameOf(node.func) : "";
}
