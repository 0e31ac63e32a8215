/** Arguments that several tools have. */
import { NbEditError } from "../../base/error.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { mayHavePythonWords } from "../../notebook/flow/select_words.ts";
import { CELL_TYPES, type CellType } from "../../notebook/model/cell.ts";
import type { Picking } from "../../notebook/pick/picker.ts";
import { namesCell, parseSelect } from "../../notebook/pick/select.ts";
import { quote } from "../../text/excerpts.ts";
import {
  choice,
  countFrom,
  flag,
  integer,
  list,
  type Marks,
  type Optional,
  optional,
  optionalText,
  position,
  type Schema,
  type ShapeOf,
  text,
  texts,
  unlisted,
} from "../schema.ts";

const ALWAYS = (): boolean => true;

/** The marks of an argument that is in the language of `select`. */
export const SELECT_MARKS: Required<Pick<Marks, "namesCell" | "readsCode">> = {
  namesCell: (select: string, vocabulary) => namesCell(parseSelect(select, vocabulary)),
  readsCode: (select) => mayHavePythonWords(JSON.stringify(select)),
};

const WAYS_TO_PICK: ShapeOf<Picking> = {
  index: {
    ...position("The cell's position, from 0"),
    picksCells: true,
    namesCell: ALWAYS,
    standIns: ["cell_id", "indices", "ids", "section", "select"],
  },
  cell_id: { ...optionalText("The cell's id"), picksCells: true, namesCell: ALWAYS },
  indices: { ...optional(list(integer(), "The cells' positions, from 0")), picksCells: true, namesCell: ALWAYS },
  ids: { ...texts("The cells' ids"), picksCells: true, namesCell: ALWAYS },
  section: {
    ...optionalText("A heading's text or its cell's id: that cell and all under the heading"),
    picksCells: true,
  },
  select: {
    ...optionalText('Words that must all hold, with commas for alternatives: code has:"read_csv("'),
    picksCells: true,
    ...SELECT_MARKS,
  },
};

/** Every way of picking cells. Those that are not `listed` work too, but take no room in the tool list. */
export function picking(...listed: readonly (keyof Picking)[]): ShapeOf<Picking> {
  return eachWay((schema, name) => listed.includes(name) ? schema : unlisted(schema));
}

/** The same, for cells of another notebook. */
export function pickingElsewhere(...listed: readonly (keyof Picking)[]): ShapeOf<Picking> {
  return eachWay((schema, name) => ({ ...listed.includes(name) ? schema : unlisted(schema), namesCell: undefined }));
}

function eachWay(change: <S extends Schema>(schema: S, name: keyof Picking) => S): ShapeOf<Picking> {
  const { index, cell_id, indices, ids, section, select } = WAYS_TO_PICK;
  return {
    index: change(index, "index"),
    cell_id: change(cell_id, "cell_id"),
    indices: change(indices, "indices"),
    ids: change(ids, "ids"),
    section: change(section, "section"),
    select: change(select, "select"),
  };
}

/** For commands whose `--id` and `--index` take several. */
export const AS_LISTS = { id: "ids", index: "indices" } as const;

/** How text is matched. */
export interface Matching {
  /** The text is a JavaScript regular expression. */
  readonly regex?: boolean;
  /** Whole words only. */
  readonly whole_word?: boolean;
  /** Only cells of this type. */
  readonly cell_type?: CellType;
}

export const MATCHING: ShapeOf<Matching> = {
  regex: flag("Take the text as a JavaScript regular expression"),
  whole_word: flag("Match whole words only"),
  cell_type: optional(choice(CELL_TYPES, "Only cells of this type")),
};

export const START: Optional<number> = countFrom(0, "Where to go on in a reply that was cut");
export const OFFSET: Optional<number> = countFrom(0, "The character to start at");
export const CELL_TYPE: Schema<CellType> = choice(CELL_TYPES, "The type of cell");
export const KEEP_OUTPUTS: Optional<boolean> = flag("Keep the outputs although the code changes");
export const SUMMARY: Optional<string> = {
  ...optionalText("What the outline shows for the cell; blank removes it"),
  emptyIsMeant: true,
};
export const EXPECTED_HASH: Optional<string> = {
  ...optionalText("Refuse the write unless the cell's source has this hash"),
  isGuard: true,
  namesCell: ALWAYS,
};

export function sourceText(description?: string): Schema<string> {
  return { ...text(description), isSource: true, emptyIsMeant: true };
}

/** The guard is about what the caller read, so it looks at the cell as it was before the batch. */
export function checkHash(draft: Draft, slot: Slot, expected: string | undefined): void {
  if (expected === undefined) return;
  const { hash } = draft.base.cells.at(slot);
  if (expected === hash) return;
  throw new NbEditError(
    "changed_on_disk",
    `Cell ${slot} changed on disk since you read it: its hash is ${hash}, not ${quote(expected)}. Nothing was written.`,
    { remedy: "Read the cell again, then repeat the edit." },
  );
}
