/** The benchmark's notebooks, spelt as Jupyter spells them. The same seed gives the same bytes. */
import { Buffer } from "node:buffer";
import { seeded } from "../support/random.ts";

export interface Shape {
  label: string;
  cells: number;
  /** Each code cell's output: so many bytes of base64 as a plot, or so many lines of log. */
  plotBytes?: number;
  logLines?: number;
  sourceLines: number;
  withoutIds?: boolean;
}

const METADATA = {
  kernelspec: { display_name: "Python 3", language: "python", name: "python3" },
  language_info: { name: "python", version: "3.13.1" },
};

/** Each cell builds on the one this far above. An edit so reaches an eighth of the later cells, about as in real use. */
const STRANDS = 8;

const SET_UP = [
  "import numpy as np\n",
  "import pandas as pd\n",
  'df = pd.read_csv("data.csv")\n',
  "def fit(column, start=0):\n",
  "    return np.mean(column) + start\n",
];

function linesOf({ sourceLines }: Shape, at: number): string[] {
  const { below, pick } = seeded(at);
  const lines = Array.from({ length: sourceLines }, (_, line) => {
    const input = line > 0 ? `value_${at}_${line - 1}` : at >= STRANDS ? `value_${at - STRANDS}_0` : "0";
    const value = pick([
      `fit(df["column_${below(1000)}"], ${input})`,
      `np.clip(${input}, 0, ${below(1000)})`,
      `[${input} * n for n in range(${below(100)})]`,
    ]);
    return `value_${at}_${line} = ${value}\n`;
  });
  return at === 0 ? [...SET_UP, ...lines] : lines;
}

/** The cell's source with one more statement, which makes the cells that build on it stale and breaks none. */
export function editedSource(shape: Shape, at: number, round: number): string {
  return `${linesOf(shape, at).join("")}value_${at}_0 = ${round}`;
}

export function writeNotebook(path: string, shape: Shape): number {
  const random = seeded(shape.cells);
  const noise = Buffer.from(Uint8Array.from({ length: (shape.plotBytes ?? 0) * 3 / 4 }, () => random.below(256)));
  using file = Deno.createSync(path);
  const write = (text: string) => {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
  };
  write('{\n "cells": [\n');
  for (let at = 0; at < shape.cells; at++) {
    const cell = {
      cell_type: "code",
      execution_count: at + 1,
      id: shape.withoutIds ? undefined : at.toString(16).padStart(8, "0"),
      metadata: {},
      outputs: [outputOf(shape, noise, random.below)],
      source: linesOf(shape, at),
    };
    write((at > 0 ? ",\n" : "") + JSON.stringify(cell, null, 1).replace(/^/gm, "  "));
  }
  const metadata = JSON.stringify(METADATA, null, 1).replaceAll("\n", "\n ");
  write(`\n ],\n "metadata": ${metadata},\n "nbformat": 4,\n "nbformat_minor": ${shape.withoutIds ? 4 : 5}\n}\n`);
  return file.statSync().size;
}

function outputOf({ plotBytes, logLines = 1 }: Shape, noise: Buffer, below: (n: number) => number) {
  if (plotBytes) {
    noise.writeUInt32BE(below(2 ** 32), 0);
    const data = { "image/png": noise.toString("base64"), "text/plain": ["<Figure size 640x480 with 1 Axes>"] };
    return { data, metadata: {}, output_type: "display_data" };
  }
  const text = Array.from(
    { length: logLines },
    (_, step) => `step ${String(step).padStart(5)} loss 0.${1000 + below(9000)} accuracy 0.${100 + below(900)}\n`,
  );
  return { name: "stdout", output_type: "stream", text };
}

export const SMALL: Shape = { label: "60 cells", cells: 60, sourceLines: 12, logLines: 20 };
export const PLOTS: Shape = { label: "500 cells with plots", cells: 500, sourceLines: 6, plotBytes: 99_400 };
export const MANY: Shape = { label: "20,000 cells", cells: 20_000, sourceLines: 5 };
/** Each with the most floors that an edit may cost. */
export const FIVE: [Shape, number][] = [
  [SMALL, Infinity],
  [{ label: "200 cells with plots", cells: 200, sourceLines: 6, plotBytes: 24_400 }, 2],
  [PLOTS, 2],
  [{ label: "230 cells of 2,200 log lines", cells: 230, sourceLines: 6, logLines: 2200 }, 2],
  [MANY, 3],
];
