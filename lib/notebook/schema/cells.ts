import { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import { type CellType, isCellType } from "../model/cell.ts";
import { isValidId, newId } from "../model/ids.ts";
import { IDS_MINOR } from "../model/version.ts";
import { EXECUTION_COUNT, LIST, METADATA, MULTILINE, OBJECT, required } from "./fields.ts";
import { checkCellMetadata } from "./metadata.ts";
import { checkBundle, checkOutput } from "./outputs.ts";
import {
  checkField,
  checkFields,
  checkMember,
  checkMetadata,
  checkNoOtherKeys,
  describe,
  type FieldRules,
  type Site,
  type Strays,
} from "./site.ts";

const COMMON: FieldRules = { metadata: METADATA, source: required(MULTILINE, []) };
const CODE: FieldRules = { ...COMMON, execution_count: EXECUTION_COUNT, outputs: required(LIST, []) };
const TEXT: FieldRules = { ...COMMON, attachments: OBJECT };
/** Jupyter's reader joins any list of source lines, whatever the type of the cell. */
const FUTURE: FieldRules = {
  metadata: METADATA,
  source: { ...MULTILINE, accepts: (value) => value.kind !== "list" || MULTILINE.accepts(value) },
};

/** The ids of one notebook, while its cells are checked in order. */
export class IdRegister {
  readonly #seen = new Set<string>();

  /** `stored` are all ids in the notebook, which a new one must avoid. */
  constructor(readonly stored: ReadonlySet<string | undefined> = new Set()) {}

  /** Whether this is the first cell with that id. */
  claim(id: string): boolean {
    if (this.#seen.has(id)) return false;
    this.#seen.add(id);
    return true;
  }

  /** A free id: `preferred`, if that will do. */
  issue(preferred = ""): string {
    const isTaken = (id: string): boolean => this.stored.has(id) || this.#seen.has(id);
    const id = isValidId(preferred) && !isTaken(preferred) ? preferred : newId(isTaken);
    this.#seen.add(id);
    return id;
  }
}

/** `undefined` if nothing is left of the cell. */
export function checkCell(stored: Json, site: Site, ids: IdRegister): Json | undefined {
  if (stored.kind !== "object") {
    const fix = stored.isEmpty ? "removed it, as it was empty" : "made it a raw cell";
    site.report("error", "wrong_type", `must be an object, not ${describe(stored)}.`, fix);
    if (stored.isEmpty) return undefined;
    return checkCell(Json.of({ cell_type: "raw", invalid_cell: stored }), site.unreported(), ids);
  }
  const strays: Strays = [];
  let cell = checkId(checkType(stored, site, strays), site, ids, strays);
  const type = cell.get("cell_type")?.text;
  const fields = type === "code" ? CODE : isCellType(type) ? TEXT : FUTURE;
  cell = checkFields(cell, fields, site, strays);
  cell = checkNoOtherKeys(cell, ["cell_type", "id", ...Object.keys(fields)], site, strays);
  if (site.isFuture) cell = checkField(cell, "attachments", OBJECT, site, strays);
  cell = checkMember(cell, "attachments", site, (attachments, here) => checkAttachments(attachments, here, strays));
  if (type === "code") {
    const outputs = site.in("outputs");
    cell = cell.with("outputs", cell.get("outputs")!.map((output, at) => checkOutput(output, outputs.in(at), strays)));
  }
  return checkMetadata(cell, strays, site, (metadata, here) => checkCellMetadata(metadata, type, here));
}

function checkType(cell: Json, site: Site, strays: Strays): Json {
  const declared = cell.get("cell_type");
  if (isCellType(declared?.text) || (site.isFuture && declared)) return cell;
  const type = likelyType(cell, declared?.text?.trim().toLowerCase() ?? "");
  const complaint = `must be code, markdown or raw; it is ${declared ? describe(declared) : "missing"}.`;
  site.in("cell_type").report("error", "unknown_cell_type", complaint, `made it ${type}`);
  if (declared && !declared.isEmpty) strays.push(["invalid_cell_type", declared]);
  return cell.with("cell_type", type);
}

function likelyType(cell: Json, name: string): CellType {
  if (isCellType(name)) return name;
  if (["heading", "html", "md", "text"].includes(name)) return "markdown";
  return cell.get("outputs") || cell.get("execution_count") ? "code" : "raw";
}

function checkId(cell: Json, site: Site, ids: IdRegister, strays: Strays): Json {
  const id = cell.get("id");
  const here = site.in("id");
  if (site.minor < IDS_MINOR) {
    const complaint = `is not allowed before version 4.5, and this notebook is 4.${site.minor}.`;
    if (id) here.report("error", "id_not_allowed", complaint, "raised the version to 4.5");
    return cell;
  }
  const isWellFormed = isValidId(id?.text ?? "");
  if (isWellFormed && ids.claim(id!.text!)) return cell;
  const issued = ids.issue(cell.get("metadata")?.get("id")?.text);
  const fix = `set it to ${quote(issued)}`;
  if (!id) here.report("error", "missing_id", "is missing; from version 4.5 on, every cell needs one.", fix);
  else if (isWellFormed) here.report("error", "duplicate_id", `${describe(id)} is also an earlier cell's.`, fix);
  else {
    here.report("error", "invalid_id", `must be 1 to 64 letters, digits, - or _, not ${describe(id)}.`, fix);
    if (!id.isEmpty) strays.push(["invalid_id", id]);
  }
  return cell.with("id", issued);
}

function checkAttachments(attachments: Json, site: Site, strays: Strays): Json {
  return [...attachments.members.keys()].reduce((all, name) => {
    const typed = checkField(all, name, OBJECT, site, strays);
    return checkMember(typed, name, site, (bundle, here) => checkBundle(bundle, here, strays));
  }, attachments);
}
