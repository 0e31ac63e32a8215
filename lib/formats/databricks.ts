/** A notebook as Databricks exports its source: a script whose other cells are comments. */
import { Json } from "../json/value.ts";
import type { ReadText, TextFormat, TextSource } from "./format.ts";
import { languageOfExtension } from "./languages.ts";
import { blankTail, isBlank } from "./lines.ts";
import type { PlainCell } from "./plain_cell.ts";

const HEADER = /^(#|\/\/|--) Databricks notebook source\b/;
const MARKDOWN_MAGIC = /^%md(?:-sandbox)?(?: |$)/;
/** Where Databricks itself keeps a cell's title in a `.ipynb`. */
const CELL_KEY = "application/vnd.databricks.v1+cell";

export const DATABRICKS: TextFormat = {
  title: "the source of a Databricks notebook",
  // jupytext takes a paired file for what the pair declares, whatever its first line says.
  recognise: ({ file, around }) => around.format === undefined && HEADER.test(file.texts[0] ?? ""),
  read: (source) => Promise.resolve(readSource(source)),
};

function readSource({ file, around }: TextSource): ReadText {
  const [header = "", ...lines] = file.texts;
  const comment = HEADER.exec(header)![1]!;
  const commands: string[][] = [[]];
  for (const line of lines) {
    if (line.trimEnd() === `${comment} COMMAND ----------`) commands.push([]);
    else commands.at(-1)!.push(line);
  }
  const language = languageOfExtension(around.extension)?.name ?? "sql";
  return { cells: lines.every(isBlank) ? [] : commands.map((command) => cellOf(command, comment)), language };
}

function cellOf(command: readonly string[], comment: string): PlainCell {
  const titleLine = new RegExp(`^${comment} DBTITLE ([01]),(.*)`);
  const magicSign = new RegExp(`^${comment} MAGIC(?: |$)`);
  const metadata = new Map<string, Json>();
  const titleAt = command.findIndex((line) => titleLine.test(line));
  const [, isShown, title] = titleLine.exec(command[titleAt] ?? "") ?? [];
  if (title) metadata.set(CELL_KEY, Json.of({ showTitle: isShown === "1", title }));

  const lines = withoutBlankEnds(command.filter((_, at) => at !== titleAt).map((line) => line.replace(magicSign, "")));
  const [first = "", ...rest] = lines;
  if (!MARKDOWN_MAGIC.test(first)) return { type: "code", source: lines.join("\n"), metadata };
  const source = withoutBlankEnds([first.replace(MARKDOWN_MAGIC, ""), ...rest]).join("\n");
  return { type: "markdown", source, metadata };
}

function withoutBlankEnds(lines: readonly string[]): string[] {
  return lines.slice(Math.max(0, lines.findIndex((line) => !isBlank(line))), lines.length - blankTail(lines));
}
