/** Tells code apart by its syntax tree, so that comments, layout and the choice of quotes make no difference. */
import { DEEPEST_TREE, Unreadable } from "./limits.ts";
import { isNode, type Node, type NodeOf, type Tree } from "./parser.ts";

const LAYOUT = new Set(["lineno", "col_offset", "end_lineno", "end_col_offset", "quote_style", "ctx"]);

/** Throws if the tree is too deep to walk. */
export function spellingOf(statement: Node, tree: Tree): string {
  let spelling = "";
  const spell = (value: unknown, depth: number): void => {
    if (depth > DEEPEST_TREE) throw new Unreadable(`nests past the limit of ${DEEPEST_TREE} levels`);
    if (Array.isArray(value)) {
      spelling += `[${value.length}`;
      for (const item of value) spell(item, depth);
    } else if (!isNode(value)) spelling += ` ${value}`;
    else if (value.nodeType === "Constant") spelling += spellConstant(value, tree);
    else for (const key in value) if (!LAYOUT.has(key)) spell(value[key as keyof Node], depth + 1);
  };
  spell(statement, 0);
  return spelling;
}

/** The parser gives `1` and `1.0` one value, and `"a"` and `b"a"` too, and it rounds long integers. */
function spellConstant(node: NodeOf<"Constant">, tree: Tree): string {
  const value: unknown = node.value;
  if (typeof value === "string") return ` ${/b/i.test(node.quote_style ?? "") ? "b" : "s"}${value.length}:${value}`;
  return ` c${tree.code.text.slice(tree.startOf(node), tree.endOf(node)).replaceAll("_", "").toLowerCase()}`;
}
