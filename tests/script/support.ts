// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { cellsOfScript } from "../../lib/formats/percent/convert.ts";
import { usualExtension } from "../../lib/formats/languages.ts";
import { openScript } from "../../lib/formats/percent/script.ts";
import { textSourceOf } from "../../lib/formats/table.ts";
import { realNotebooks } from "../support/corpus.ts";
import { LineProcess } from "../support/line_process.ts";
import { PYTHON, ROOT } from "../support/places.ts";

export class Jupytext extends LineProcess {
  constructor() {
    super([PYTHON!, join(ROOT, "tests", "script", "jupytext_judge.py")]);
  }

  /** `{value}`, or `{error}` if jupytext fails. */
  tell(...question: string[]): Promise<any> {
    return this.ask(JSON.stringify(question));
  }

  async must(...question: string[]): Promise<any> {
    const { value, error } = await this.tell(...question);
    if (error) throw new Error(`jupytext: ${error}`);
    return value;
  }
}

export const bytesOf = (text: string) => new TextEncoder().encode(text);
export const opened = (text: string) => Notebook.open(bytesOf(text), "0");

/** The real notebooks in Python, R or Julia. One that names no language is taken for Python. */
export function scriptableNotebooks() {
  return [...realNotebooks(4), ...realNotebooks(3)]
    .map((each) => ({ ...each, extension: usualExtension(opened(each.text).metadata) ?? ".py" }))
    .filter(({ extension, text }) => [".py", ".R", ".jl"].includes(extension) && !/"language": ?"kotlin"/.test(text));
}

/** Our reading of a script, in the shape of the judge's. */
export async function ourReading(text: string, extension = ".py") {
  const script = await openScript(textSourceOf(bytesOf(text), { extension, format: "percent" }));
  const cells = cellsOfScript(script).map(({ type, source, metadata }) => ({
    type,
    source,
    metadata: Object.fromEntries([...metadata].map(([key, value]) => [key, value.toData()])),
  }));
  return { cells, kernelspec: script.metadata?.get("kernelspec")?.toData() ?? null };
}

/** The lines that one text has and the other has not, between what they share at both ends. */
export function changedLines(old: string, now: string): { removed: string[]; added: string[] } {
  const [removed, added] = [old.split("\n"), now.split("\n")];
  while (removed.length > 0 && removed[0] === added[0]) [removed, added].forEach((lines) => lines.shift());
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) [removed, added].forEach((lines) => lines.pop());
  return { removed, added };
}
