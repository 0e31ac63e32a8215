/** The parser reads Python 3. This tells which of its complaints may be wrong about Python 2. */
import { setOf } from "./known_names.ts";

const OLD_SYNTAX =
  /\b(?:print|exec)\b *[^ (]|`|<>|\bur['"]|\b0\d|\dL\b|\b0x\w+L\b|\braise\b.*,|\b(?:def|lambda)\b.*[(, ]\(|\basync\b|\bawait\b|\t/i;
const OLD_BUILTINS = setOf(`
  StandardError apply basestring buffer cmp coerce execfile file intern long raw_input reduce reload unichr unicode
  xrange`);

export function mayBeOldSyntax(source: string): boolean {
  return OLD_SYNTAX.test(source);
}

export function isOldBuiltin(name: string): boolean {
  return OLD_BUILTINS.has(name);
}
