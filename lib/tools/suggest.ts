import { distance } from "fastest-levenshtein";

/** What other editors, or a model's memory, call our arguments and edits. Keys are lower case, without `_`. */
const SYNONYMS: readonly [RegExp, readonly string[]][] = [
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
];

/** " Did you mean X?" for the likeliest of `known`, or "" if none is likely. */
export function didYouMean(given: string, known: readonly string[], spell = (name: string): string => name): string {
  const plain = (name: string): string => name.slice(0, 60).toLowerCase().replace(/[-_]/g, "");
  const word = plain(given);
  const byDistance = known.map((name) => ({ name, apart: distance(word, plain(name)) })).sort((a, b) =>
    a.apart - b.apart
  );
  const likely = byDistance.find(({ apart }) => apart === 0)?.name ??
    SYNONYMS.flatMap(([pattern, names]) => pattern.test(word) ? names : []).find((name) => known.includes(name)) ??
    byDistance.find(({ name, apart }) => apart <= word.length / 3 || (word.length > 2 && plain(name).includes(word)))
      ?.name;
  return likely ? ` Did you mean ${spell(likely)}?` : "";
}
