import { Content, type Part } from "../base/content.ts";
import { bomLength, encode, skipSpace } from "./bytes.ts";
import { endOfContent, JUPYTER_LAYOUT, type Layout, nestedLayout, readLayout } from "./layout.ts";
import { compareKeys } from "./scalars.ts";
import { JsonSyntaxError, MAX_DEPTH } from "./scan.ts";
import { Speller } from "./spelling.ts";
import type { Document, Entry, Json, Stored, StoredEntry } from "./value.ts";

export interface PrintOptions {
  /** Whether the keys of new objects are sorted. */
  readonly sortKeys: boolean;
  readonly dropBom?: boolean;
}

/**
 * The document whose root was `stored` and is now `root`. What did not change is copied from it. All else, a value
 * from another document too, gets the layout and the spelling of its new surroundings.
 */
export function print(stored: Stored, root: Json, options: PrintOptions): Content {
  const { bytes } = stored.document;
  const printer = new Printer(stored.document, options);
  printer.out.copy(options.dropBom ? bomLength(bytes) : 0, stored.start);
  printer.value(root, () => JUPYTER_LAYOUT, 0);
  printer.out.copy(stored.end, bytes.length);
  return new Content(bytes, printer.out.finish());
}

class Printer {
  readonly out = new PartList();
  readonly #speller: Speller;

  constructor(readonly document: Document, readonly options: PrintOptions) {
    this.#speller = new Speller(document);
  }

  /** `usual` gives the layout for a container that has none of its own. */
  value(value: Json, usual: () => Layout, depth: number): void {
    const origin = value.origin?.document === this.document ? value.origin : undefined;
    if (origin === value) return this.out.copy(origin.start, origin.end);
    const { text, literal } = value;
    if (literal !== undefined) this.out.add(literal);
    else if (text === undefined) this.#container(value, origin?.isEmpty ? undefined : origin, usual(), depth);
    else this.out.add(`"${origin ? this.#speller.respell(origin, text) : this.#speller.spell(text)}"`);
  }

  /** `origin` is the container of this document whose place and layout this one has. */
  #container(container: Json, origin: Stored | undefined, usual: Layout, depth: number): void {
    if (depth >= MAX_DEPTH) throw new JsonSyntaxError("too_deep", `nested over ${MAX_DEPTH} levels deep`, 0);
    const isObject = container.kind === "object";
    const isSorted = isObject && !origin && this.options.sortKeys;
    const entries = isSorted ? container.entries.toSorted((a, b) => compareKeys(a.key, b.key)) : container.entries;
    if (entries.length === 0) return this.out.add(isObject ? "{}" : "[]");

    const layout = origin ? readLayout(origin, usual) : usual;
    let inner: Layout | undefined;
    const innerLayout = (): Layout => inner ??= layoutOfChildren(origin, layout);
    const asStored = (entry: Entry | undefined): StoredEntry | undefined =>
      origin && entry?.document === this.document ? entry : undefined;

    if (origin) this.out.copy(origin.start, skipSpace(this.document.bytes, origin.start + 1));
    else this.out.add((isObject ? "{" : "[") + layout.lead);
    for (const [at, entry] of entries.entries()) {
      const stored = asStored(entry);
      if (at > 0) {
        // An entry takes its separator wherever it goes. The one that stood first has none, and borrows from the
        // one that stands first now. So each insert and move has an exact reverse, even among uneven separators.
        const owner = stored && !hasSeparator(stored) ? asStored(entries[0]) : stored;
        if (owner && hasSeparator(owner)) this.out.copy(owner.gap, owner.label);
        else this.out.add(layout.separator);
      }
      if (stored) this.out.copy(stored.label, stored.labelEnd);
      else if (isObject) this.out.add(`"${this.#speller.spell(entry.key)}"${layout.colon}`);
      this.value(entry.value, innerLayout, depth + 1);
    }
    if (origin) this.out.copy(endOfContent(origin), origin.end);
    else this.out.add(layout.tail + (isObject ? "}" : "]"));
  }
}

function hasSeparator(entry: StoredEntry): boolean {
  return entry.gap < entry.label;
}

/** A list's new item looks like its first stored one. */
function layoutOfChildren(origin: Stored | undefined, layout: Layout): Layout {
  const nested = nestedLayout(layout);
  const model = origin?.kind === "list" ? origin.firstEntries(1)[0]?.value : undefined;
  return model?.isContainer ? readLayout(model, nested) : nested;
}

/** New text is encoded in pieces of about this length, since one string cannot hold a large notebook. */
const LITERAL_LENGTH = 2 ** 20;

/** Collects the parts, and joins neighbours: adjacent spans into one copy, and new texts into one literal. */
class PartList {
  readonly #parts: Part[] = [];
  #text = "";
  #start = 0;
  #end = 0;

  copy(start: number, end: number): void {
    if (start === end) return;
    if (this.#text !== "" || start !== this.#end) {
      this.#flush();
      this.#start = start;
    }
    this.#end = end;
  }

  add(text: string): void {
    if (this.#start < this.#end || this.#text.length >= LITERAL_LENGTH) this.#flush();
    this.#text += text;
  }

  finish(): Part[] {
    this.#flush();
    return this.#parts;
  }

  #flush(): void {
    if (this.#start < this.#end) this.#parts.push({ kind: "copy", start: this.#start, end: this.#end });
    else if (this.#text !== "") this.#parts.push({ kind: "literal", bytes: encode(this.#text) });
    this.#start = this.#end;
    this.#text = "";
  }
}
