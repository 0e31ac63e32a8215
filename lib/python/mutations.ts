/** Tells the recorder which objects an assignment or a call changes, and which come to share something. */
import {
  changedArguments,
  drawsFigure,
  effectsOfCall,
  givesIterator,
  isBlind,
  keepsArguments,
  lastNameOf,
  onlyReads,
  settingChangedBy,
} from "./calls.ts";
import { type Bound, DATA } from "./effects.ts";
import { heldIn, partsOf, passedIn, pathOf, type Share, sharesOf, sharesOfElements } from "./objects.ts";
import type { Node, NodeOf } from "./parser.ts";
import type { Recorder } from "./recorder.ts";

export function noteCall(names: Recorder, call: NodeOf<"Call">, isStatement: boolean): void {
  const { func } = call;
  if (func.nodeType === "Attribute") {
    const receiver = noteChange(names, func.value, onlyReads(call, func) ? func.attr : undefined);
    if (receiver && keepsArguments(func.attr)) names.link(receiver, heldIn(call.args));
  }
  for (const { other, through } of passedIn(call)) names.pass(other, through);
  for (const argument of changedArguments(call)) noteChange(names, argument);
  for (const effect of effectsOfCall(call, isStatement)) names.add(effect);
}

export function noteDroppedCall(names: Recorder, call: NodeOf<"Call">): void {
  const [root, first] = [pathOf(call.func), call.args[0]];
  if (root && isBlind(call)) names.callBlindly(root.name, first && pathOf(first)?.name);
}

/** For the target of `x.a =`, `x[i] =` or `del x[i]`. */
export function noteStore(names: Recorder, target: Node): void {
  const [setting, path] = [settingChangedBy(target), pathOf(target)];
  if (setting) names.add(setting);
  else if (path) names.change({ kind: "store", name: path.name, key: path.key, isDeep: path.length > 1 });
}

/** Notes that the object may change, and returns the `x` of `x.a[i]`. */
export function noteChange(names: Recorder, object: Node, reader?: string): string | undefined {
  const path = pathOf(object);
  if (path) names.change({ kind: "method", name: path.name, key: path.key, isDeep: path.length > 0, reader });
  return path?.name;
}

/** Must come before the target's names are bound. */
export function linkTarget(names: Recorder, target: Node, value: Node): void {
  if (target.nodeType === "Name") return names.linkNext(target.id, sharesOf(value));
  if (target.nodeType !== "Tuple" && target.nodeType !== "List") {
    const container = pathOf(target);
    return container && names.link(container.name, heldIn([value]));
  }
  const values = value.nodeType === "Tuple" || value.nodeType === "List" ? value.elts : [];
  if (values.length !== target.elts.length) return linkLeaves(names, target, (name) => partsOf(sharesOf(value), name));
  target.elts.forEach((element, at) => linkTarget(names, element, values[at]!));
}

/** The same for the variables of a loop. */
export function linkElements(names: Recorder, target: Node, iterable: Node): void {
  linkLeaves(names, target, () => sharesOfElements(iterable));
}

function linkLeaves(names: Recorder, target: Node, sharesFor: (name: string) => Share[]): void {
  for (const leaf of leavesOf(target)) if (leaf.nodeType === "Name") names.linkNext(leaf.id, sharesFor(leaf.id));
}

export function boundTo(value: Node): Bound {
  if (value.nodeType === "Constant" || value.nodeType === "JoinedStr") return { kind: "constant" };
  if (value.nodeType === "Name") return { kind: "alias", of: value.id };
  if (value.nodeType === "GeneratorExp") return { kind: "iterator" };
  if (value.nodeType !== "Call") return DATA;
  if (givesIterator(value)) return { kind: "iterator" };
  if (drawsFigure(lastNameOf(value.func))) return { kind: "figure" };
  return value.func.nodeType === "Name" ? { kind: "result", of: value.func.id } : DATA;
}

/** The names, attributes and items that a target such as `a, (b.c, *d)` assigns. */
export function leavesOf(target: Node): Node[] {
  if (target.nodeType === "Starred") return leavesOf(target.value);
  return target.nodeType === "Tuple" || target.nodeType === "List" ? target.elts.flatMap(leavesOf) : [target];
}
