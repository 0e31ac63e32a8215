/** Metadata is open, but some of its keys have a type. Patterns end in `\n?$` because Python's `$` does. */
import { Json } from "../../json/value.ts";
import { isListOfStrings } from "../model/multiline.ts";
import { WIDGET_STATE } from "../outputs/widgets.ts";
import { BOOLEAN, LIST, OBJECT, required, STRING, wholeNumber } from "./fields.ts";
import { checkMember, checkOpenObject, type Field, type FieldRules, type Site } from "./site.ts";

const TAGS: Field = {
  wanted: "a list of distinct, non-empty strings without commas",
  accepts: (value) => {
    const tags = value.items.map((tag) => tag.text ?? "");
    return isListOfStrings(value) && new Set(tags).size === tags.length && tags.every((tag) => /^[^,]+$/.test(tag));
  },
  convert: (value) => {
    const items = value.kind === "string" ? [value] : value.items.filter((tag) => !tag.isEmpty);
    if ((value.kind !== "string" && value.kind !== "list") || items.some((tag) => tag.isContainer)) return undefined;
    const tags = items.flatMap((tag) => (tag.text ?? tag.literal!).split(/\s*,\s*/));
    return [...new Set(tags)].filter((tag) => tag !== "");
  },
};

const ANY_CELL: FieldRules = {
  name: { ...STRING, wanted: "one non-empty line", accepts: (value) => /^[^\n]+\n?$/.test(value.text ?? "") },
  tags: TAGS,
};
const KNOWN_CELL: FieldRules = { ...ANY_CELL, jupyter: { ...OBJECT, since: 3 } };
const CELL_FIELDS = new Map<string | undefined, FieldRules>([
  ["markdown", KNOWN_CELL],
  ["raw", { ...KNOWN_CELL, format: STRING }],
  ["code", {
    ...KNOWN_CELL,
    collapsed: BOOLEAN,
    scrolled: {
      ...BOOLEAN,
      wanted: 'true, false or "auto"',
      accepts: (value) => value.kind === "boolean" || value.text === "auto",
    },
    execution: { ...OBJECT, since: 4 },
  }],
]);

const NOTEBOOK_FIELDS: FieldRules = {
  kernelspec: OBJECT,
  language_info: OBJECT,
  orig_nbformat: {
    wanted: "a whole number from 1",
    accepts: (value) => (value.integer ?? 0) >= 1,
    convert: (value) => wholeNumber(value) || undefined,
  },
  title: { ...STRING, since: 2 },
  authors: { ...LIST, since: 2 },
};

/** An empty name makes Jupyter ask for a kernel, which is better than a guess. */
const KERNELSPEC: FieldRules = {
  name: required(STRING, ""),
  display_name: { ...STRING, fallback: (kernelspec) => kernelspec.get("name")?.text },
};

const LANGUAGE_INFO: FieldRules = {
  codemirror_mode: { wanted: "a string or an object", accepts: ({ kind }) => kind === "string" || kind === "object" },
  file_extension: STRING,
  mimetype: STRING,
  pygments_lexer: STRING,
};

export function checkCellMetadata(metadata: Json, type: string | undefined, site: Site): Json {
  const checked = checkOpenObject(metadata, CELL_FIELDS.get(type) ?? ANY_CELL, site);
  return type === "code" && site.minor >= 4 ? checkMember(checked, "execution", site, checkTimings) : checked;
}

export function checkNotebookMetadata(metadata: Json, site: Site): Json {
  let checked = checkOpenObject(metadata, NOTEBOOK_FIELDS, site);
  checked = checkMember(checked, "kernelspec", site, (spec, here) => checkOpenObject(spec, KERNELSPEC, here));
  const name = required(STRING, checked.get("kernelspec")?.get("language")?.text ?? "");
  checked = checkMember(
    checked,
    "language_info",
    site,
    (info, here) => checkOpenObject(info, { name, ...LANGUAGE_INFO }, here),
  );
  return checkMember(
    checked,
    "widgets",
    site,
    (widgets, here) => checkMember(widgets, WIDGET_STATE, here, checkWidgets),
  );
}

function checkTimings(timings: Json, site: Site): Json {
  return timings.map((value, at) => {
    const { key } = timings.entries[at]!;
    if (value.kind === "string" || timings.get(key) !== value) return value;
    site.in(key).report("error", "wrong_type", "must be a string.", value.isEmpty ? "removed it" : "made it a string");
    return value.isEmpty ? undefined : Json.of(JSON.stringify(value.toData()));
  });
}

/** Colab stores the models without the object around them that nbconvert looks for. */
function checkWidgets(widgets: Json, site: Site): Json {
  if (widgets.get("state")) return widgets;
  site.report(
    "warning",
    "widget_state",
    'has no "state" key, so GitHub refuses to show the notebook.',
    'wrapped the models in "state"',
  );
  return Json.object([
    ["state", widgets.without("version_major", "version_minor").reflowed()],
    ["version_major", widgets.get("version_major") ?? 2],
    ["version_minor", widgets.get("version_minor") ?? 0],
  ]);
}
