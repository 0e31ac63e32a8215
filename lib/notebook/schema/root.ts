import type { Json } from "../../json/value.ts";
import { checkCell, IdRegister } from "./cells.ts";
import { checkCharacters } from "./characters.ts";
import { LIST, METADATA, required, wholeNumber } from "./fields.ts";
import { checkNotebookMetadata } from "./metadata.ts";
import { checkFields, checkMetadata, checkNoOtherKeys, type FieldRules, type Site, type Strays } from "./site.ts";

/** Applies every rule of Jupyter's schema to a whole notebook, by the minor version of `site`. */
export function checkRoot(stored: Json, site: Site): Json {
  const fields: FieldRules = {
    cells: required(LIST, []),
    metadata: METADATA,
    nbformat: { wanted: "4", accepts: (value) => value.integer === 4, convert: () => 4, fallback: () => 4 },
    nbformat_minor: {
      wanted: "a whole number from 0",
      accepts: (value) => (value.integer ?? -1) >= 0,
      convert: wholeNumber,
      fallback: () => site.minor,
    },
  };
  const strays: Strays = [];
  let root = checkNoOtherKeys(checkFields(stored, fields, site, strays), Object.keys(fields), site, strays);
  root = checkMetadata(root, strays, site, checkNotebookMetadata);

  const cells = root.get("cells")!;
  const ids = new IdRegister(new Set(cells.items.map((cell) => cell.peek("id")?.text)));
  return root.with(
    "cells",
    cells.map((cell, index) => {
      const copy = cell.transient();
      const here = site.inCell(index);
      const valid = checkCell(copy, here, ids);
      const checked = valid && checkCharacters(valid, here);
      return checked === copy ? cell : checked;
    }),
  );
}
