/** A cell's outputs as the text that a terminal would have been left showing. */
import { stripVTControlCharacters } from "node:util";
import { type Json, Stored } from "../../json/value.ts";
import { clip, counted, lengthOf } from "../../text/excerpts.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import { bundleText } from "./bundle_text.ts";
import { shortTraceback } from "./traceback.ts";

const PREVIEW_LENGTH = 2000;
/** A preview has room for one error in each stretch of this many characters. */
const ROOM_PER_ERROR = 300;

/** One output, or neighbouring ones of one stream. */
export interface OutputPart {
  /** What a reader is shown. */
  readonly text: string;
  /** The text before colours and overwritten characters were dropped. */
  readonly raw: string;
  readonly isError: boolean;
  readonly bundle: Json | undefined;
}

export function outputType(output: Json): string {
  return clip(output.get("output_type")?.text ?? "unknown", 40);
}

export function firstError(cell: Cell): Json | undefined {
  return cell.outputs.find((output) => outputType(output) === "error");
}

/** The name of the first error among the outputs. */
export function errorName(cell: Cell): string | undefined {
  const error = firstError(cell);
  return error && (readMultiline(error.get("ename")) || "Error");
}

/** How many bytes of the file the outputs take, if they are stored. */
export function outputBytes(cell: Cell): number {
  return cell.outputs.reduce((size, output) => size + (output instanceof Stored ? output.end - output.start : 0), 0);
}

export function outputText(cell: Cell): string {
  return joined(shownPartsOf(cell));
}

/**
 * At most `length` characters: the head and the tail, and the errors wherever they stand. Each cut names `reader`, the
 * tool that has the rest, as the caller knows it, unless that is "".
 */
export function outputPreview(cell: Cell, reader: string, length: number = PREVIEW_LENGTH): string {
  const shorten = (text: string): string => shortTraceback(text, (frames) => cutNote(counted(frames, "frame"), reader));
  const parts = shownPartsOf(cell).map((part) => part.isError ? { ...part, text: shorten(part.text) } : part);
  const whole = joined(parts);
  if (whole.length <= length) return whole;

  const kept = new Set(parts.filter((part) => part.isError).slice(-Math.floor(length / ROOM_PER_ERROR)));
  const groups: OutputPart[][] = [];
  for (const part of parts) {
    const open = groups.at(-1);
    if (open && !kept.has(part) && !kept.has(open[0]!)) open.push(part);
    else groups.push([part]);
  }
  // Short segments take what they need and leave the rest to the long ones. An error gets a double share.
  const segments = groups.map((group) => ({ text: joined(group), weight: kept.has(group[0]!) ? 2 : 1 }));
  let room = length - (segments.length - 1);
  let weights = segments.reduce((sum, { weight }) => sum + weight, 0);
  for (const segment of segments.toSorted((a, b) => a.text.length / a.weight - b.text.length / b.weight)) {
    segment.text = headAndTail(segment.text, Math.floor(room * segment.weight / weights), reader);
    room -= segment.text.length;
    weights -= segment.weight;
  }
  return segments.map(({ text }) => text).join("\n");
}

function cutNote(amount: string, reader: string): string {
  return `[… ${amount} left out${reader && `; ${reader} has all`} …]`;
}

function headAndTail(text: string, room: number, reader: string): string {
  if (text.length <= room) return text;
  const marker = (count: number): string => `\n${cutNote(`${count} characters`, reader)}\n`;
  const half = Math.max(1, (room - marker(text.length).length) >> 1);
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-half).replace(/^[\udc00-\udfff]/, "");
  return head + marker(lengthOf(text) - lengthOf(head + tail)) + tail;
}

function joined(parts: readonly OutputPart[]): string {
  return parts.map((part) => part.text).join("\n");
}

function shownPartsOf(cell: Cell): OutputPart[] {
  return allPartsOf(cell).filter(isShown);
}

export function isShown({ text }: OutputPart): boolean {
  return text.trim() !== "";
}

export function allPartsOf(cell: Cell): OutputPart[] {
  const raw: { text: string; isError: boolean; bundle: Json | undefined; stream?: string }[] = [];
  for (const output of cell.outputs) {
    const type = outputType(output);
    const stream = type === "stream" ? output.get("name")?.text ?? "" : undefined;
    const text = textOf(output, type);
    // The kernel cuts a stream into outputs at any place, also within a line or a progress bar.
    if (stream !== undefined && raw.at(-1)?.stream === stream) raw.at(-1)!.text += text;
    else raw.push({ text, isError: type === "error", bundle: output.get("data"), stream });
  }
  return raw.map(({ text, isError, bundle }) => ({ text: asTerminalShows(text), raw: text, isError, bundle }));
}

export function showsText(output: Json): boolean {
  return outputType(output) === "error" || (output.get("data") ?? output.get("text")) !== undefined;
}

function textOf(output: Json, type: string): string {
  if (!showsText(output)) return `[${type}]`;
  if (type === "error") {
    const traceback = output.get("traceback");
    const frames = traceback?.kind === "list" ? traceback.items : [traceback];
    const headline = `${readMultiline(output.get("ename"))}: ${readMultiline(output.get("evalue"))}`;
    return [...headline === ": " ? [] : [headline], ...frames.map(readMultiline)].join("\n");
  }
  return output.get("data") ? bundleText(output.get("data")) : readMultiline(output.get("text"));
}

/** Drops colour codes, and leaves of each line what the last carriage return or backspace left. */
function asTerminalShows(raw: string): string {
  let text = stripVTControlCharacters(raw);
  if (text.includes("\r") || text.includes("\b")) text = text.split("\n").map(lastState).join("\n");
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

function lastState(line: string): string {
  const state = line.split("\r").findLast((part) => part.replaceAll("\b", "") !== "") ?? "";
  if (!state.includes("\b")) return state;
  const screen: string[] = [];
  let cursor = 0;
  for (const character of state) {
    if (character === "\b") cursor = Math.max(0, cursor - 1);
    else screen[cursor++] = character;
  }
  return screen.join("");
}
