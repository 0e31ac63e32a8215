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
    const source = Array.from(
      { length: shape.sourceLines },
      (_, line) => `value_${at}_${line} = fit(df["column_${random.below(1000)}"])\n`,
    );
    const cell = {
      cell_type: "code",
      execution_count: at + 1,
      id: shape.withoutIds ? undefined : at.toString(16).padStart(8, "0"),
      metadata: {},
      outputs: [outputOf(shape, noise, random.below)],
      source,
    };
    write((at > 0 ? ",\n" : "") + JSON.stringify(cell, null, 1).replace(/^/gm, "  "));
  }
  write(`\n ],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": ${shape.withoutIds ? 4 : 5}\n}\n`);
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
