/** Walks a syntax tree in the order in which Python runs it, and tells the recorder of each name. */
import { catchesNameError, hiddenEffectsOf } from "./dynamic.ts";
import { type Body, type Bound, DATA } from "./effects.ts";
import { isNode, type Located, type Node, type NodeOf, type Tree } from "./parser.ts";
import type { Recorder } from "./recorder.ts";
import { placesOf } from "./words.ts";

type Nodes = Node | null | undefined | readonly Nodes[];
type Callable = NodeOf<"FunctionDef" | "AsyncFunctionDef" | "Lambda">;

export class Walker {
  constructor(
    readonly tree: Tree,
    readonly names: Recorder,
    /** Called with the offset in the source of each 0, which may stand for a magic. */
    readonly onZero: (offset: number) => void,
  ) {}

  walk(nodes: Nodes): void {
    if (isNode(nodes)) this.#visit(nodes);
    else if (Array.isArray(nodes)) { for (const node of nodes) this.walk(node); }
  }

  #visit(node: Node): void {
    const { names } = this;
    switch (node.nodeType) {
      case "Constant":
        return node.value === 0 ? this.onZero(this.#offsetOf(node)) : undefined;
      case "Name":
        if (node.ctx.nodeType === "Store") return names.bind(node.id, this.#offsetOf(node));
        if (node.ctx.nodeType === "Del") names.declareLocal(node.id);
        names.read(node.id, this.#offsetOf(node));
        return node.ctx.nodeType === "Del" ? names.change("delete", node.id) : undefined;
      case "Attribute":
      case "Subscript":
        this.walk(node.value);
        if (node.nodeType === "Subscript") this.walk(node.slice);
        if (node.ctx.nodeType !== "Load") this.#change("store", node);
        return this.#noteHiddenEffects(node);
      case "Call":
        return this.#call(node);
      case "Compare":
        this.walk([node.left, node.comparators]);
        return this.#noteHiddenEffects(node);
      case "Assign":
        return this.#assign(node.targets, node.value);
      case "AnnAssign":
        // A function never evaluates the annotations of its variables.
        names.needing(names.isInFunction ? "never" : "ever", () => this.walk(node.annotation));
        if (node.value) return this.#assign([node.target], node.value);
        if (node.target.nodeType === "Name") names.declare(node.target.id, this.#offsetOf(node.target));
        else this.#visitChildren(node.target);
        return;
      case "AugAssign":
        this.walk(node.value);
        if (node.target.nodeType === "Name") names.read(node.target.id, this.#offsetOf(node.target));
        return this.walk(node.target);
      case "NamedExpr":
        this.walk(node.value);
        if (node.target.nodeType === "Name") {
          names.bindOutsideComprehensions(node.target.id, this.#offsetOf(node.target));
        }
        return;
      case "Import":
      case "ImportFrom":
        return this.#import(node);
      case "Global":
        for (const name of node.names) names.declareGlobal(name, this.#find(name, this.tree.startOf(node)));
        return;
      case "Nonlocal":
        return node.names.forEach((name) => names.declareLocal(name));
      case "FunctionDef":
      case "AsyncFunctionDef":
      case "ClassDef":
        return this.#define(node);
      case "Lambda":
        return names.add({ kind: "run", body: this.#function(node) });
      case "TypeAlias":
        this.walk(node.name);
        return this.#withTypeParameters(node.type_params, () => names.needing("ever", () => this.walk(node.value)));
      case "ListComp":
      case "SetComp":
      case "GeneratorExp":
        return this.#comprehension(node.generators, node.elt);
      case "DictComp":
        return this.#comprehension(node.generators, [node.key, node.value]);
      case "If":
      case "IfExp":
        this.walk(node.test);
        return this.#branches(node.body, node.orelse);
      case "BoolOp":
        this.walk(node.values[0]);
        return this.#branches(node.values.slice(1));
      case "For":
      case "AsyncFor":
        this.walk(node.iter);
        names.loop(() => this.walk([node.target, node.body]));
        return this.#branches(node.orelse);
      case "While":
        this.walk(node.test);
        names.loop(() => this.walk(node.body));
        return this.#branches(node.orelse);
      case "Try":
      case "TryStar":
        return this.#try(node);
      case "Match":
        this.walk(node.subject);
        return node.cases.forEach(({ pattern, guard, body }) => this.#branches([pattern, guard, body]));
      case "MatchAs":
      case "MatchStar":
      case "MatchMapping":
        return this.#capture(node);
      case "Return":
      case "Raise":
        this.#visitChildren(node);
        return names.mayLeave();
      default:
        return this.#visitChildren(node);
    }
  }

  #visitChildren(node: Node): void {
    this.walk(Object.values(node));
  }

  #branches(...branches: Nodes[]): void {
    for (const branch of branches) this.names.branch(() => this.walk(branch));
  }

  #call(node: NodeOf<"Call">): void {
    const { func } = node;
    this.walk([func.nodeType === "Name" ? undefined : func, node.args, node.keywords]);
    if (func.nodeType === "Name") this.names.read(func.id, this.#offsetOf(func), { isCall: true });
    else if (func.nodeType === "Attribute") this.#change("method", func);
    this.#noteHiddenEffects(node);
  }

  /** Changes the `x` of `x.a[i].b`. */
  #change(kind: "store" | "method", node: Node): void {
    while (node.nodeType === "Attribute" || node.nodeType === "Subscript") node = node.value;
    if (node.nodeType === "Name") this.names.change(kind, node.id);
  }

  #noteHiddenEffects(node: Node): void {
    for (const effect of hiddenEffectsOf(node)) this.names.addAtTopLevel(effect);
  }

  #assign(targets: readonly Node[], value: Node): void {
    const [target] = targets;
    if (targets.length > 1 || target?.nodeType !== "Name" || !this.names.isTopLevel) return this.walk([value, targets]);
    let bound = DATA;
    if (value.nodeType === "Lambda") bound = { kind: "lambda", body: this.#function(value) };
    else this.walk(value);
    if (value.nodeType === "Name") bound = { kind: "alias", of: value.id };
    if (value.nodeType === "Call" && value.func.nodeType === "Name") bound = { kind: "result", of: value.func.id };
    this.names.bind(target.id, this.#offsetOf(target), bound);
  }

  #import(node: NodeOf<"Import" | "ImportFrom">): void {
    const from = node.nodeType === "Import" ? "" : `${".".repeat(node.level ?? 0)}${node.module ?? ""}:`;
    for (const alias of node.names) {
      const { name, asname } = alias;
      const value: Bound = { kind: "import", what: from + name };
      if (name === "*") this.names.addAtTopLevel({ kind: "unknown", what: "a star import" });
      else if (asname) this.names.bind(asname, this.#lastNameOf(alias, asname), value);
      else {this.names.bind(
          name.split(".")[0]!,
          this.#offsetOf(alias),
          value,
          name.includes(".") ? "package" : "imported",
        );}
    }
  }

  #define(node: NodeOf<"FunctionDef" | "AsyncFunctionDef" | "ClassDef">): void {
    const { names } = this;
    this.walk(node.decorator_list);
    let body: Body = [];
    this.#withTypeParameters(node.type_params, () => {
      body = node.nodeType === "ClassDef" ? this.#class(node) : this.#function(node);
    });
    const offset = this.#find(node.name, this.tree.startOf(node));
    names.bind(node.name, offset, { kind: node.nodeType === "ClassDef" ? "class" : "function", body });
    // A decorator may call the function, as `@interact` does.
    if (node.decorator_list.length > 0 && names.isTopLevel) names.read(node.name, offset);
  }

  #class(node: NodeOf<"ClassDef">): Body {
    const { names } = this;
    this.walk([node.bases, node.keywords]);
    return names.inClass(() => {
      names.declareLocal("__module__");
      names.declareLocal("__qualname__");
      this.walk(node.body);
      // The methods that it inherits are called through it.
      const bases = node.bases.filter((base) => base.nodeType === "Name");
      names.inFunction(() => names.needing("never", () => this.walk(bases)));
    });
  }

  #function(node: Callable): Body {
    const { names } = this;
    const { posonlyargs, args, vararg, kwonlyargs, kwarg, defaults, kw_defaults } = node.args;
    const parameters = [...posonlyargs, ...args, vararg, ...kwonlyargs, kwarg].filter((parameter) => !!parameter);
    this.walk([defaults, kw_defaults]);
    const returns = node.nodeType === "Lambda" ? undefined : node.returns;
    names.needing("ever", () => this.walk([parameters.map(({ annotation }) => annotation), returns]));
    return names.inFunction(() => {
      names.declareLocal("__class__");
      for (const { arg } of parameters) names.declareLocal(arg);
      if (!this.#runsWhenCalled(node)) names.mayLeave();
      this.walk(node.body);
    });
  }

  /** Calling a coroutine or a generator runs none of its code, and a decorator may put anything in its place. */
  #runsWhenCalled(node: Callable): boolean {
    if (node.nodeType !== "FunctionDef") return node.nodeType === "Lambda";
    const code = this.tree.code.text.slice(this.tree.startOf(node), this.tree.endOf(node));
    return node.decorator_list.length === 0 && !code.includes("yield");
  }

  #withTypeParameters(parameters: NodeOf<"TypeAlias">["type_params"], walk: () => void): void {
    if (parameters.length === 0) return walk();
    this.names.inScope("parameters", () => {
      for (const { name } of parameters) this.names.declareLocal(name);
      this.names.needing("ever", () => this.walk(parameters));
      walk();
    });
  }

  #comprehension(generators: readonly NodeOf<"Comprehension">[], result: Nodes): void {
    this.walk(generators[0]?.iter);
    this.names.inScope("comprehension", () => {
      this.names.loop(() => {
        generators.forEach(({ iter, target, ifs }, at) => this.walk([at > 0 ? iter : undefined, target, ifs]));
        this.walk(result);
      });
    });
  }

  #try(node: NodeOf<"Try" | "TryStar">): void {
    const { names } = this;
    names.branch(() => {
      if (node.handlers.some(({ type }) => catchesNameError(type))) names.needing("never", () => this.walk(node.body));
      else this.walk(node.body);
      this.walk(node.orelse);
    });
    for (const { type, name, body } of node.handlers) {
      this.#branches(type);
      if (type && name) names.bindDuring(name, this.#find(name, this.tree.endOf(type)), () => this.walk(body));
      else this.#branches(body);
    }
    this.#branches(node.finalbody);
  }

  #capture(node: NodeOf<"MatchAs" | "MatchStar" | "MatchMapping">): void {
    this.#visitChildren(node);
    const name = node.nodeType === "MatchMapping" ? node.rest : node.name;
    if (name) this.names.bind(name, this.#lastNameOf(node, name));
  }

  #offsetOf(node: Located): number {
    return this.tree.code.origin(this.tree.startOf(node));
  }

  /** For a name that the tree gives no position. The parsed text has no comments in which it could be found. */
  #find(name: string, from: number): number {
    const [place] = placesOf(name, this.tree.code.text, from);
    return this.tree.code.origin(place?.start ?? from);
  }

  #lastNameOf(node: Located, name: string): number {
    const { code } = this.tree;
    return code.origin(code.text.lastIndexOf(name, this.tree.endOf(node) - name.length));
  }
}
