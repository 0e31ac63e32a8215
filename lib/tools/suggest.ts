import { didYouMean as suggest, type Synonyms } from "../text/likely_name.ts";

/** What other editors, or a model's memory, call our arguments and edits. */
const SYNONYMS: Synonyms = [
  [/^(new|cell)?(content|contents|source|text|code|body)$/, ["source", "new", "query"]],
  [/^(old|find|search|pattern|keyword)(string|str|text|source)?$/, ["old", "query"]],
  [/^(new|replace|replacement)(string|str)?$/, ["new"]],
  [/^(cell)?ids?$/, ["cell_id", "ids", "from_id", "after"]],
  [/^(cell)?(index|idx|indices|indexes|number|position|pos)$/, ["index", "indices", "from_index"]],
  [/^(notebook|file|nb)(path|name)?$/, ["path"]],
  [/^(type|kind)$/, ["cell_type", "op"]],
  [/^(action|operation|tool|name)$/, ["op"]],
  [/^(ops|operations|changes)$/, ["edits"]],
  [/^(rev|revision)$/, ["expected_rev"]],
  [/^hash$/, ["expected_hash"]],
  [/^tags?$/, ["add"]],
  [/^(cells|range|filter|where|selector|selection)$/, ["select"]],
  [/^(from|src|source)(path|file|notebook)?$/, ["from_path"]],
];

/** " Did you mean X?" for the likeliest of `known`, or "" if none is likely. */
export function didYouMean(given: string, known: readonly string[], spell?: (name: string) => string): string {
  return suggest(given, known, { synonyms: SYNONYMS, spell });
}
