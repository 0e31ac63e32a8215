/** Walks a syntax tree in the order in which Python runs it, and tells the recorder of each name. */
import { catchesNameError, hiddenEffectsOf } from "./dynamic.ts";
import { type Body, DATA, fileState } from "./effects.ts";
import {
  boundTo,
  leavesOf,
  linkElements,
  linkTarget,
  noteCall,
  noteChange,
  noteDroppedCall,
  noteStore,
} from "./mutations.ts";
import { columnOf, selectionOf, sharesOf } from "./objects.ts";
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
    else if (Array.isArray(nodes)) {
      for (const node of nodes) this.walk(node);
    }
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
        return node.ctx.nodeType === "Del" ? names.delete(node.id) : undefined;
      case "Attribute":
      case "Subscript":
        return this.#member(node);
      case "Expr":
        if (node.value.nodeType !== "Call") return this.walk(node.value);
        this.#call(node.value, true);
        // A cell's last call is there for its value.
        return node === this.tree.statements.at(-1) ? undefined : noteDroppedCall(names, node.value);
      case "Call":
        return this.#call(node, false);
      case "FormattedValue":
        if (!this.#isLabelled(node)) return this.#visitChildren(node);
        names.printing(() => this.walk(node.value));
        return this.walk(node.format_spec);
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
        return node.target.nodeType === "Name" ? this.#update(node.target) : this.walk(node.target);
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
        names.loop(() => {
          this.#takeElements(node);
          this.walk(node.body);
        });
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
        if (node.nodeType === "Return" && node.value) names.noteReturned(sharesOf(node.value));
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

  #member(node: NodeOf<"Attribute" | "Subscript">, isCalled = false): void {
    const { names } = this;
    const selection = node.nodeType === "Subscript" ? selectionOf(node) : isCalled ? undefined : columnOf(node);
    if (selection) {
      names.read(selection.name.id, this.#offsetOf(selection.name), { keys: selection.keys });
      this.walk(selection.rest);
    } else {
      this.walk(node.value);
      if (node.nodeType === "Subscript") this.walk(node.slice);
    }
    if (node.ctx.nodeType !== "Load") noteStore(names, node);
    this.#noteHiddenEffects(node);
  }

  #call(node: NodeOf<"Call">, isStatement: boolean): void {
    const { names } = this;
    const { func } = node;
    if (func.nodeType === "Attribute") this.#member(func, true);
    else if (func.nodeType !== "Name") this.walk(func);
    this.walk([node.args, node.keywords]);
    if (func.nodeType === "Name") names.read(func.id, this.#offsetOf(func), { isCall: true });
    noteCall(names, node, isStatement);
    this.#noteHiddenEffects(node);
  }

  /** Whether the field is written as `{x=}`. */
  #isLabelled(field: NodeOf<"FormattedValue">): boolean {
    return /^[\s)]*=/.test(this.tree.code.text.slice(this.tree.endOf(field.value), this.tree.endOf(field)));
  }

  #noteHiddenEffects(node: Node): void {
    for (const effect of hiddenEffectsOf(node)) this.names.addAtTopLevel(effect);
  }

  #assign(targets: readonly Node[], value: Node): void {
    const { names } = this;
    let bound = names.isTopLevel ? boundTo(value) : DATA;
    if (value.nodeType === "Lambda" && names.isTopLevel && targets.length === 1 && targets[0]!.nodeType === "Name") {
      bound = { kind: "lambda", body: this.#function(value) };
    } else this.walk(value);
    // Every value is taken before a name is bound, as `a, b = b, a` needs.
    for (const target of targets) linkTarget(names, target, value);
    const isFigure = bound.kind === "figure";
    let first: string | undefined;
    for (const target of isFigure ? targets.flatMap(leavesOf) : targets) {
      if (target.nodeType !== "Name") {
        this.walk(target);
        continue;
      }
      // `a = b = []` makes one object, and `figure, axes = subplots()` a whole and its parts.
      if (first) names.linkNext(target.id, [{ other: first, relation: isFigure ? "drawn" : "same" }]);
      first ??= target.id;
      names.bind(target.id, this.#offsetOf(target), bound);
    }
  }

  /** Binds the variables of a loop. */
  #takeElements({ target, iter }: { readonly target: Node; readonly iter: Node }): void {
    linkElements(this.names, target, iter);
    this.walk(target);
  }

  /** `x += y` changes a list or an array in place. */
  #update(target: NodeOf<"Name">): void {
    const offset = this.#offsetOf(target);
    this.names.read(target.id, offset, { isUpdate: true });
    noteChange(this.names, target);
    this.names.bind(target.id, offset, { kind: "updated" });
  }

  #import(node: NodeOf<"Import" | "ImportFrom">): void {
    const { names } = this;
    const from = node.nodeType === "Import" ? "" : `${".".repeat(node.level ?? 0)}${node.module ?? ""}:`;
    for (const alias of node.names) {
      const { name, asname } = alias;
      const [loads, top] = [from + name, name.split(".")[0]!];
      // The notebook may have written the module itself.
      names.add(fileState(`${(from.slice(0, -1) || name).replaceAll(".", "/")}.py`, "read"));
      if (name === "*") names.addAtTopLevel({ kind: "unknown", what: "a star import" });
      else if (asname) names.bind(asname, this.#lastNameOf(alias, asname), { kind: "import", what: loads, loads });
      else {
        const form = top === name ? "imported" : "package";
        names.bind(top, this.#offsetOf(alias), { kind: "import", what: from + top, loads }, form);
      }
    }
  }

  #define(node: NodeOf<"FunctionDef" | "AsyncFunctionDef" | "ClassDef">): void {
    const { names } = this;
    this.walk(node.decorator_list);
    const walkBody = (): Body => node.nodeType === "ClassDef" ? this.#class(node) : this.#function(node);
    const body = this.#withTypeParameters(node.type_params, walkBody);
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
      names.declareParameters(node.nodeType === "Lambda" ? "" : node.name, parameters.map(({ arg }) => arg));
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

  #withTypeParameters<Result>(parameters: NodeOf<"TypeAlias">["type_params"], walk: () => Result): Result {
    if (parameters.length === 0) return walk();
    return this.names.inScope("parameters", () => {
      for (const { name } of parameters) this.names.declareLocal(name);
      this.names.needing("ever", () => this.walk(parameters));
      return walk();
    });
  }

  #comprehension(generators: readonly NodeOf<"Comprehension">[], result: Nodes): void {
    this.walk(generators[0]?.iter);
    this.names.inScope("comprehension", () => {
      this.names.loop(() => {
        for (const generator of generators) {
          if (generator !== generators[0]) this.walk(generator.iter);
          this.#takeElements(generator);
          this.walk(generator.ifs);
        }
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
