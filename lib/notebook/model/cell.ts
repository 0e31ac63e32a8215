import type { Entry, Json } from "../../json/value.ts";
import { fingerprint } from "../../text/fingerprint.ts";
import { type Heading, headingsIn } from "../../text/markdown.ts";
import { readMultiline } from "./multiline.ts";

export const CELL_TYPES = ["code", "markdown", "raw"] as const;
export type CellType = (typeof CELL_TYPES)[number];

/** A longer "id" is no use as an address, and would bloat every reply. */
const LONGEST_USABLE_ID = 200;

/** The `id` member, Colab's `metadata.id`, and the handle. The first two are "" if there is no usable one. */
export type IdKind = "storedId" | "colabId" | "handle";

/** The facts about a cell that a pass over all cells needs. They refer to no buffer, so they can outlast the call. */
export interface CellFacts extends Record<IdKind, string | undefined> {
  isCode: boolean | undefined;
}

/** An immutable cell. It may be faulty in any way, even no object at all; what is missing reads as empty. */
export class Cell {
  #source: string | undefined;

  constructor(
    readonly json: Json,
    /** Its entry in the stored list of cells, whose separator it keeps. */
    readonly entry?: Entry,
    readonly facts: CellFacts = Cell.unknownFacts(),
  ) {}

  static unknownFacts(): CellFacts {
    return { storedId: undefined, colabId: undefined, handle: undefined, isCode: undefined };
  }

  /** The same cell with other content. */
  become(json: Json): Cell {
    return json === this.json ? this : new Cell(json, this.entry);
  }

  get type(): string {
    return this.json.get("cell_type")?.text ?? "unknown";
  }

  get isCode(): boolean {
    return this.facts.isCode ??= this.json.peek("cell_type")?.text === "code";
  }

  get source(): string {
    return this.#source ??= readMultiline(this.json.get("source"));
  }

  /** Whether the source is nothing but white space. */
  get isBlank(): boolean {
    return this.source.trim() === "";
  }

  get metadata(): Json | undefined {
    return this.json.get("metadata");
  }

  get outputs(): Json[] {
    return this.json.get("outputs")?.items ?? [];
  }

  get executionCount(): number | null {
    return this.json.get("execution_count")?.integer ?? null;
  }

  get attachments(): Map<string, Json> {
    return this.json.get("attachments")?.members ?? new Map();
  }

  get tags(): string[] {
    return this.metadata?.get("tags")?.items.flatMap((tag) => tag.text ?? []) ?? [];
  }

  get headings(): Heading[] {
    return this.type === "markdown" ? headingsIn(this.source) : [];
  }

  /** The hash covers the source alone, so that a change elsewhere does not trip a guard on this cell. */
  get hash(): string {
    return fingerprint(this.source);
  }

  /** An address that follows from the type and the source. */
  get handle(): string {
    if (this.facts.handle === undefined) {
      const json = this.json.transient();
      this.facts.handle = "h" + fingerprint(`${json.get("cell_type")?.text}\0${readMultiline(json.get("source"))}`);
    }
    return this.facts.handle;
  }

  get storedId(): string {
    return this.facts.storedId ??= usableId(this.json.peek("id")?.text);
  }

  get colabId(): string {
    return this.facts.colabId ??= usableId(this.json.peek("metadata")?.peek("id")?.text);
  }
}

/** Whether the two have one type and one source. */
export function haveSameText(one: Pick<Cell, "type" | "source">, other: Pick<Cell, "type" | "source">): boolean {
  return one.type === other.type && one.source === other.source;
}

export function haveSameStoredId(one: Cell, other: Cell): boolean {
  return one.storedId !== "" && one.storedId === other.storedId;
}

export function isCellType(type: string | undefined): type is CellType {
  return CELL_TYPES.includes(type as CellType);
}

/** Half of a character would not survive a reply, so an id that holds one is no address either. */
function usableId(id = ""): string {
  return id.length <= LONGEST_USABLE_ID && id.isWellFormed() ? id : "";
}
