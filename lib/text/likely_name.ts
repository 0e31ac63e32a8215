import { distance } from "fastest-levenshtein";

/** Lower case and without `-` and `_`, the form in which names are compared. */
function plainName(name: string): string {
  return name.slice(0, 60).toLowerCase().replace(/[-_]/g, "");
}

/** " Did you mean X?" for the one of `known` that `given` most likely stands for, or "" if none is likely. */
export function didYouMean(given: string, known: readonly string[], options: Suggesting = {}): string {
  const { synonyms = [], spell = (name) => name } = options;
  const word = plainName(given);
  const byDistance = known.map((name) => ({ name, apart: distance(word, plainName(name)) }));
  byDistance.sort((a, b) => a.apart - b.apart);
  const isNear = ({ name, apart }: (typeof byDistance)[number]): boolean =>
    apart <= word.length / 3 || (word.length > 2 && plainName(name).includes(word));
  const likely = byDistance.find(({ apart }) => apart === 0)?.name ??
    synonyms.flatMap(([pattern, names]) => pattern.test(word) ? names : []).find((name) => known.includes(name)) ??
    byDistance.find(isNear)?.name;
  return likely ? ` Did you mean ${spell(likely)}?` : "";
}

/** Each pattern matches other people's words, in lower case and without `_`, for the names beside it. */
export type Synonyms = readonly (readonly [RegExp, readonly string[]])[];

export interface Suggesting {
  readonly synonyms?: Synonyms;
  readonly spell?: (name: string) => string;
}
