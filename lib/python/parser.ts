/** The only file that knows which parser is used. Its trees have the shape of CPython's `ast`. */
import type { ASTNodeUnion, Located, Module } from "py-ast";
import type { Excerpt } from "./excerpt.ts";
import { PythonSyntaxError, Unreadable } from "./limits.ts";
import { isAscii } from "./words.ts";

export type { Located };
export type Node = ASTNodeUnion;
export type NodeOf<Type extends Node["nodeType"]> = Extract<Node, { nodeType: Type }>;

/** Throws a `PythonSyntaxError` or an `Unreadable`. Lines must end in LF. */
export type Parser = (code: Excerpt) => Tree;

export class Tree {
  readonly #offsetAt: (line: number, column: number) => number;

  constructor(readonly code: Excerpt, readonly statements: readonly Node[]) {
    this.#offsetAt = offsetsIn(code.text);
  }

  /** In `code.text`. */
  startOf(node: Located): number {
    return this.#offsetAt(node.lineno, node.col_offset);
  }

  endOf(node: Located): number {
    return this.#offsetAt(node.end_lineno ?? node.lineno, node.end_col_offset ?? node.col_offset);
  }
}

export async function loadParser(): Promise<Parser> {
  const { parse } = await import("py-ast");
  return (code) => {
    let module: Module;
    try {
      module = parse(code.text);
    } catch (error) {
      throw asFault(error, code);
    }
    return new Tree(code, module.body);
  };
}

export function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "nodeType" in value;
}

/** The parser refuses code with a plain `Error`. Any other class is a failure of its own. */
function asFault(error: unknown, code: Excerpt): Error {
  if (error instanceof RangeError) return new Unreadable("nests too deeply");
  // It takes a letter beyond U+FFFF for two characters, neither of them a letter.
  const isOwnFailure = !(error instanceof Error) || error.name !== "Error" ||
    (!error.message.isWellFormed() && /(?=\p{ID_Continue})[^\0-\uffff]/u.test(code.text));
  if (isOwnFailure) return new Unreadable("is beyond the parser");
  const [, finding = error.message, line = "1"] = /^(.*?) at line (\d+)/s.exec(error.message) ?? [];
  const offset = Math.min(offsetsIn(code.text)(Number(line), 0), code.text.trimEnd().length - 1);
  const message = finding.replace(/ '\p{Surrogate}'/u, "").replace(/^./, (first) => first.toLowerCase());
  return new PythonSyntaxError(message, code.origin(Math.max(offset, 0)));
}

/** The parser counts lines from 1, and columns in UTF-8 bytes. */
function offsetsIn(text: string): (line: number, column: number) => number {
  const lineStarts = [0];
  if (isAscii(text)) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
    return (line, column) => (lineStarts[line - 1] ?? text.length) + column;
  }
  const offsetOfByte = new Uint32Array(text.length * 3 + 1);
  let [bytes, offset] = [0, 0];
  for (const character of text) {
    const point = character.codePointAt(0)!;
    bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    offsetOfByte[bytes] = offset += character.length;
    if (character === "\n") lineStarts.push(bytes);
  }
  return (line, column) => offsetOfByte[(lineStarts[line - 1] ?? bytes) + column] ?? text.length;
}
