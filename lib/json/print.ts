import { bomLength, encode, skipSpace } from "./bytes.ts";
import { endOfContent, JUPYTER_LAYOUT, type Layout, nestedLayout, readLayout } from "./layout.ts";
import { JsonSyntaxError, MAX_DEPTH } from "./scan.ts";
import { Speller } from "./spelling.ts";
import { compareKeys, type Entry, type Json } from "./value.ts";

export interface PrintOptions {
  /** Whether the keys of new objects are sorted. */
  readonly sortKeys: boolean;
  readonly dropBom?: boolean;
}

/**
 * The document whose root was `stored` and is now `root`, as pieces to write in order. Whatever did not change is
 * a view of the stored bytes, so the pieces are also the list of splices.
 */
export function print(stored: Json, root: Json, options: PrintOptions): Uint8Array[] {
  const source = stored.source!;
  const printer = new Printer(new Speller(source), options.sortKeys);
  printer.out.copy(source.bytes, options.dropBom ? bomLength(source.bytes) : 0, stored.start);
  printer.value(root, () => JUPYTER_LAYOUT, 0);
  printer.out.copy(source.bytes, stored.end, source.bytes.length);
  return printer.out.finish();
}

class Printer {
  readonly out = new Pieces();

  constructor(readonly speller: Speller, readonly sortKeys: boolean) {}

  /** `usual` gives the layout for a container that has none of its own. */
  value(value: Json, usual: () => Layout, depth: number): void {
    if (value.source) this.out.copy(value.source.bytes, value.start, value.end);
    else if (value.isContainer) this.#container(value, usual(), depth);
    else if (value.kind !== "string") this.out.add(value.literal!);
    else if (value.origin) this.out.add(`"${this.speller.respell(value.origin, value.text!)}"`);
    else this.out.add(`"${this.speller.spell(value.text!)}"`);
  }

  #container(container: Json, usual: Layout, depth: number): void {
    if (depth >= MAX_DEPTH) throw new JsonSyntaxError("too_deep", `nested over ${MAX_DEPTH} levels deep`, 0);
    const isObject = container.kind === "object";
    const origin = container.origin?.isEmpty ? undefined : container.origin;
    let entries = container.entries;
    if (entries.length === 0) return this.out.add(isObject ? "{}" : "[]");
    if (isObject && !origin && this.sortKeys) entries = entries.toSorted((a, b) => compareKeys(a.key, b.key));

    const layout = origin ? readLayout(origin, usual) : usual;
    let inner: Layout | undefined;
    const innerLayout = (): Layout => inner ??= layoutOfChildren(origin, layout);
    const bytes = origin?.source?.bytes;

    if (origin) this.out.copy(bytes!, origin.start, skipSpace(bytes!, origin.start + 1));
    else this.out.add((isObject ? "{" : "[") + layout.lead);
    for (let at = 0; at < entries.length; at++) {
      const entry = entries[at]!;
      if (at > 0) {
        // An entry takes its separator wherever it goes. The one that stood first has none, and borrows from the
        // one that stands first now. So each insert and move has an exact reverse, even among uneven separators.
        const owner = entry.label >= 0 && !hasSeparator(entry) ? entries[0]! : entry;
        if (hasSeparator(owner)) this.out.copy(bytes!, owner.gap, owner.label);
        else this.out.add(layout.separator);
      }
      if (entry.label >= 0) this.out.copy(bytes!, entry.label, entry.labelEnd);
      else if (isObject) this.out.add(`"${this.speller.spell(entry.key)}"${layout.colon}`);
      this.value(entry.value, innerLayout, depth + 1);
    }
    if (origin) this.out.copy(bytes!, endOfContent(origin), origin.end);
    else this.out.add(layout.tail + (isObject ? "}" : "]"));
  }
}

function hasSeparator(entry: Entry): boolean {
  return entry.gap < entry.label;
}

/** A list's new item looks like its first stored one. */
function layoutOfChildren(origin: Json | undefined, layout: Layout): Layout {
  const nested = nestedLayout(layout);
  const model = origin?.kind === "list" ? origin.firstEntries(1)[0]!.value : undefined;
  return model?.isContainer && !model.isEmpty ? readLayout(model, nested) : nested;
}

/** Collects output, and joins neighbours: adjacent spans into one view, and new texts into one buffer. */
class Pieces {
  readonly #pieces: Uint8Array[] = [];
  #text = "";
  #bytes: Uint8Array | undefined;
  #start = 0;
  #end = 0;

  copy(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    if (bytes !== this.#bytes || start !== this.#end) {
      this.#flush();
      this.#bytes = bytes;
      this.#start = start;
    }
    this.#end = end;
  }

  add(text: string): void {
    if (this.#bytes) this.#flush();
    this.#text += text;
  }

  finish(): Uint8Array[] {
    this.#flush();
    return this.#pieces;
  }

  #flush(): void {
    if (this.#bytes) this.#pieces.push(this.#bytes.subarray(this.#start, this.#end));
    else if (this.#text) this.#pieces.push(encode(this.#text));
    this.#bytes = undefined;
    this.#text = "";
  }
}
