import type { Json } from "../../json/value.ts";
import { withCommas } from "../../text/excerpts.ts";
import { loadParser, type Parser } from "../../python/parser.ts";
import { Source } from "../../python/source.ts";
import type { Cell, CellFacts } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import { isPython2, languageOf, markedLanguage } from "../model/language.ts";
import {
  type Code,
  type CodeCell,
  isForColab,
  MOST_CODE,
  MOST_CODE_CELLS,
  type Program,
  TooMuchCode,
} from "./program.ts";
import { savedOutputsOf } from "./saved_outputs.ts";
import { WordIndex } from "./word_index.ts";

/** Characters of source that are kept beside the latest notebook's. Each takes some 30 bytes once it is parsed. */
const CACHE_BUDGET = 1_000_000;
/** The characters of code in a notebook that is parsed before a call needs it. */
const MOST_READ_AHEAD = 200_000;
/** What a source costs beside its text, in characters. */
const OVERHEAD = 20;

/** Reads notebooks' code, and keeps what it has parsed for later calls. That never changes a result. */
export class Analyzer {
  #parser: Parser | undefined;
  #sources = new Map<string, Source>();
  /** `null` for a cell that is not code. A cell has the same facts for as long as it is unchanged. */
  #cells = new WeakMap<CellFacts, Code | null>();
  #words = new WordIndex();
  #size = 0;
  #latestSize = 0;
  /** The sources of the latest notebook that `readAhead` has yet to parse. */
  #ahead: Source[] = [];

  /** Must have finished before any source's `reading` is asked for. */
  async load(): Promise<void> {
    this.#parser ??= await loadParser();
  }

  /** Parses nothing yet. Throws `TooMuchCode`. */
  programOf(notebook: Notebook): Program {
    if (notebook.cells.hasMoreCodeThan(MOST_CODE_CELLS)) {
      throw new TooMuchCode(`it is past the limit of ${withCommas(MOST_CODE_CELLS)} code cells`);
    }
    if (this.#size > this.#latestSize + CACHE_BUDGET) {
      [this.#sources, this.#cells, this.#words, this.#size] = [new Map(), new WeakMap(), new WordIndex(), 0];
    }
    const cells: CodeCell[] = [];
    const allFacts = notebook.cells.facts;
    const language = languageOf(notebook.metadata) ?? "python";
    // What is kept of a cell without a mark holds only while its notebook is Python.
    const known = language === "python" ? this.#cells : new WeakMap<CellFacts, Code | null>();
    let size = 0;
    for (let index = 0; index < allFacts.length; index++) {
      const facts = allFacts[index]!;
      let code = known.get(facts);
      if (code === undefined) known.set(facts, code = this.#codeOf(notebook.cells.at(index), language));
      if (code === null) continue;
      size += code.source.text.length;
      this.#latestSize = size + cells.length * OVERHEAD;
      if (size > MOST_CODE) {
        throw new TooMuchCode(`its code is past the limit of ${withCommas(MOST_CODE)} characters`);
      }
      cells.push({ index, source: code.source, count: code.count, hasOutputs: code.hasOutputs });
    }
    this.#ahead = size <= MOST_READ_AHEAD ? cells.map(({ source }) => source) : [];
    return {
      cells,
      isPython2: isPython2(notebook.metadata),
      isForColab: isForColab(notebook),
      words: this.#words,
      savedOutputs: (index) => savedOutputsOf(notebook.cells.at(index)),
    };
  }

  /** Parses one more source of the latest notebook, for a caller with time to spare. Returns whether more are left. */
  readAhead(): boolean {
    if (!this.#parser) return false;
    this.#ahead.pop()?.prepare();
    return this.#ahead.length > 0;
  }

  sourceOf(text: string): Source {
    let source = this.#sources.get(text);
    if (!source) {
      this.#sources.set(text, source = new Source(text, this.#loadedParser));
      this.#size += text.length + OVERHEAD;
    }
    return source;
  }

  readonly #loadedParser = (): Parser => {
    if (!this.#parser) throw new Error("The Python parser has not been loaded.");
    return this.#parser;
  };

  #codeOf(cell: Cell, usualLanguage: string): Code | null {
    const json = cell.json.transient();
    if (json.get("cell_type")?.text !== "code") return null;
    const [text, outputs] = [readMultiline(json.get("source")), json.get("outputs")];
    const metadata = json.get("metadata");
    const isPython = (markedLanguage(metadata) ?? usualLanguage) === "python";
    return {
      source: isPython ? this.sourceOf(text) : Source.foreign([text, ...resultNamesIn(metadata)].join("\n")),
      count: json.get("execution_count")?.integer,
      hasOutputs: outputs?.kind === "list" && !outputs.isEmpty,
    };
  }
}

/** Snowflake gives Python the result of a SQL cell under a name that is in the cell's metadata. */
function resultNamesIn(metadata: Json | undefined): string[] {
  return ["name", "resultVariableName"].flatMap((key) => metadata?.get(key)?.text ?? []);
}
