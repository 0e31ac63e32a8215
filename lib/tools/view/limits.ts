/**
 * What holds for every JSON reply, whatever a tool put in it: its text is well-formed Unicode, and a model gets no more
 * than its client takes. Tools page their own lists, so that a call can go on; this is the net below them.
 * @module
 */
import { partitionPoint } from "../../base/sorted.ts";
import { clip } from "../../text/excerpts.ts";
import { isCut } from "./paging.ts";

/** About 20,000 tokens, which every client that we know of takes. */
export const REPLY_LIMIT = 50_000;
/** The room that is kept free for what a front end wraps around a reply. */
export const ENVELOPE = 200;

/** Plain data without half characters, at which a model's API refuses the whole conversation. Absent keys are absent. */
export function wellFormed<Data>(data: Data): Data {
  // `stringify` spells a lone surrogate as an escape, and a whole pair as it is.
  const halves = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;
  return JSON.parse(JSON.stringify(data).replace(halves, (escape) => escape.length === 2 ? escape : "\ufffd"));
}

/** Plain data within `limit` characters of JSON. The largest part goes first, and says that it was cut. */
export function fitted<Data>(data: Data, limit: number): Data {
  return shrunk(data, limit) as Data;
}

function shrunk(value: unknown, room: number): unknown {
  if (sizeOf(value) <= room) return value;
  if (typeof value === "string") return shrunkText(value, room);
  if (Array.isArray(value)) return shrunkList(value, room);
  return typeof value === "object" && value !== null ? shrunkObject(value, room) : value;
}

function shrunkText(text: string, room: number): string {
  const fits = (length: number): boolean => sizeOf(clip(text, length)) <= room;
  return clip(text, Math.max(1, partitionPoint(1, room, fits) - 1));
}

function shrunkList(list: readonly unknown[], room: number): unknown[] {
  const last = list.at(-1);
  const cut = isCut(last) ? last : undefined;
  const items = cut ? list.slice(0, -1) : list;
  room -= sizeOf({ omitted: Number.MAX_SAFE_INTEGER, next_start: Number.MAX_SAFE_INTEGER }) + 2;
  const kept: unknown[] = [];
  for (const item of items) {
    if (kept.length > 0 && sizeOf(item) + 1 > room) break;
    kept.push(shrunk(item, room - 1));
    room -= sizeOf(kept.at(-1)) + 1;
  }
  const dropped = items.length - kept.length;
  if (dropped === 0 && !cut) return kept;
  const next = cut?.next_start === undefined ? {} : { next_start: cut.next_start - dropped };
  return [...kept, { omitted: (cut?.omitted ?? 0) + dropped, ...next }];
}

/** Small members take what they need, and leave the rest to the large ones in equal shares. */
function shrunkObject(object: object, room: number): object {
  const members = new Map(Object.entries(object));
  const smallestFirst = [...members].map(([key, value]) => ({ key, value, size: sizeOf(value) }));
  smallestFirst.sort((a, b) => a.size - b.size);
  room -= sizeOf(object) - smallestFirst.reduce((sum, { size }) => sum + size, 0);
  for (const [at, { key, value }] of smallestFirst.entries()) {
    members.set(key, shrunk(value, Math.floor(room / (smallestFirst.length - at))));
    room -= sizeOf(members.get(key));
  }
  return Object.fromEntries(members);
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}
