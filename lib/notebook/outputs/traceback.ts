/** Cuts a long traceback down to the part that a user can act on. */

/** A shorter one is shown whole. */
const LONGEST_WHOLE = 1000;

/** How IPython's versions, VS Code and Databricks start the frame of a notebook's cell. */
const CELL_FRAME =
  /^(?:(?:Cell|Input) In ?\[|(?:File )?"?<(?:ipython-input|command)-|.*(?:ipykernel_\d+[/\\]|\.ipynb Cell))/;
/** How any frame starts, in IPython's layouts. */
const FRAME =
  /^(?:File \S|(?:Cell|Input) In ?\[|\S.* in \S+\(.*\)$|\S.* in <(?:module|cell line: \d+)>$|.*\.ipynb Cell)/;

/**
 * `text` is an error's headline and then its traceback. Of a long one this keeps the headline, which is the error,
 * and the outermost and the innermost frame that is in a cell. `marker` tells how many frames went.
 */
export function shortTraceback(text: string, marker: (frames: number) => string): string {
  if (text.length <= LONGEST_WHOLE) return text;
  const [head = [], ...frames] = splitAtFrames(text.split("\n"));
  const own = frames.filter(([first]) => CELL_FRAME.test(first!));
  const kept = [...new Set([own[0], own.at(-1)])].filter((frame) => frame !== undefined);
  if (kept.length === 0 || kept.length === frames.length) return text;
  const rule = head.findIndex((line) => /^-{20,}$/.test(line));
  const headline = rule < 0 ? head : head.slice(0, rule);
  return [...headline, ...kept.flatMap(sourceLinesOf), marker(frames.length - kept.length)].join("\n");
}

function splitAtFrames(lines: readonly string[]): string[][] {
  const groups: string[][] = [[]];
  for (const line of lines) {
    // A line of data in a message can be far longer than any frame's first.
    if (line.length < 500 && FRAME.test(line)) groups.push([]);
    groups.at(-1)!.push(line);
  }
  return groups;
}

/** A frame's place and its numbered lines, without the message of a chained error that may follow them. */
function sourceLinesOf([place, ...rest]: readonly string[]): string[] {
  return [place!, ...rest.filter((line) => /^[ ->]*(?:\d+(?: |$)|<a href)/.test(line))];
}
