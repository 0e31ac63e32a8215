/** Puts one entry into a client's JSON config, and leaves its other entries and its comments as they are. */
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  type Edit,
  findNodeAtLocation,
  format,
  getNodeValue,
  modify,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { unusable } from "./project_file.ts";

/**
 * The text with each member of an entry set at `key` and `name`. Members that the user added there stay.
 * `entryAfter` makes the entry, given the command and arguments of the one that is there.
 */
export function withEntry<Entry extends object>(
  text: string,
  key: string,
  name: string,
  entryAfter: (commandLine: readonly string[]) => Entry,
  file: string,
): { text: string; entry: Entry } {
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  let result = text.slice(bom.length);
  const eol = result.includes("\r\n") ? "\r\n" : "\n";
  const indent = /^[ \t]+(?=")/m.exec(result)?.[0] ?? "  ";
  const formattingOptions = { eol, insertSpaces: !indent.includes("\t"), tabSize: indent.length };

  const errors: ParseError[] = [];
  const tree = parseTree(result, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = result.slice(0, errors[0].offset).split("\n").length;
    throw unusable(file, `it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
  }
  if (!tree) result = `${result.trim() && result.trimEnd() + eol}{}${eol}`;
  for (const path of tree ? [[], [key], [key, name]] : []) {
    const node = findNodeAtLocation(tree!, path);
    if (node && node.type !== "object") throw unusable(file, `${path.join(".") || "its top level"} is not an object`);
    // Clients read the last of a repeated key, and the edit would go to the first.
    const keys = node?.children?.map((member) => member.children![0]!.value) ?? [];
    const repeated = keys.find((each, at) =>
      [key, name, "command", "args"].includes(each) && keys.indexOf(each) !== at
    );
    if (repeated) throw unusable(file, `it has the key "${repeated}" twice`);
  }

  const oldNode = tree && findNodeAtLocation(tree, [key, name]);
  const old: Record<string, unknown> = oldNode ? getNodeValue(oldNode) : {};
  if (old.url ?? old.httpUrl) throw unusable(file, `its entry "${name}" is a remote server, which needs another name`);
  const entry = entryAfter([old.command ?? [], old.args ?? []].flat().map(String));

  const set = (path: string[], value: unknown): void => {
    const node = tree && findNodeAtLocation(tree, path);
    if (node && isDeepStrictEqual(getNodeValue(node), value)) return;
    // Going in first keeps a comment at the end of the last entry with that entry.
    const [edit] = modify(result, path, value, { getInsertionIndex: () => 0 }) as [Edit];
    edit.content = withCommentsOf(result.slice(edit.offset, edit.offset + edit.length), edit.content, eol);
    result = applyEdits(result, [edit]);
    // The formatter would take whole lines, on which other entries may stand.
    const isOurs = ({ offset }: Edit): boolean => offset >= edit.offset && offset <= edit.offset + edit.content.length;
    result = applyEdits(result, format(result, undefined, formattingOptions).filter(isOurs));
  };
  if (!oldNode) set([key, name], entry);
  else for (const [member, value] of Object.entries(entry)) set([key, name, member], value);
  return { text: bom + result, entry };
}

/** The comments within a list that is replaced go to the top of the new one. */
function withCommentsOf(old: string, replacement: string, eol: string): string {
  if (!old.startsWith("[") || !replacement.startsWith("[")) return replacement;
  let comments = "";
  visit(old, { onComment: (offset, length) => comments += eol + old.slice(offset, offset + length) + eol });
  return `[${comments}${replacement.slice(1)}`;
}
