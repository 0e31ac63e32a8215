/**
 * The vocabulary of the rules. A rule looks at a value, reports what is wrong with it, and returns it mended.
 * Check keeps the reports, repair keeps the result, and a write compares the reports from before and after.
 * @module
 */
import type { Json } from "../../json/value.ts";
import { clip, quote } from "../../text/excerpts.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { IDS_MINOR } from "../model/version.ts";

/** A place in a notebook, to which problems are reported. */
export class Site {
  constructor(
    readonly minor: number,
    readonly problems: Diagnostic[] = [],
    readonly index?: number,
    readonly at = "",
  ) {}

  /** Past 4.5 we cannot know what is allowed, so unknown keys and types are. */
  get isFuture(): boolean {
    return this.minor > IDS_MINOR;
  }

  get errors(): Diagnostic[] {
    return this.problems.filter(({ severity }) => severity === "error");
  }

  in(step: string | number): Site {
    const at = typeof step === "number" ? `${this.at}[${step}]` : `${this.at}${this.at && "."}${clip(step, 60)}`;
    return new Site(this.minor, this.problems, this.index, at);
  }

  inCell(index: number): Site {
    return new Site(this.minor, this.problems, index);
  }

  /** The same place, for mending what has been reported already. */
  unreported(): Site {
    return new Site(this.minor, [], this.index, this.at);
  }

  /** `complaint` continues a sentence that starts with the name of the place. */
  report(severity: Diagnostic["severity"], code: string, complaint: string, fix?: string): void {
    const subject = this.at || (this.index === undefined ? "The notebook" : "The cell");
    this.problems.push({ code, severity, message: `${subject} ${complaint}`, index: this.index, at: this.at, fix });
  }
}

/** Content that has no valid place where it was, on its way into the nearest metadata. */
export type Strays = [string, Json][];

export interface Field {
  /** Completes "must be ...". */
  readonly wanted: string;
  readonly accepts: (value: Json) => boolean;
  /** The same content in the right type, or `undefined` if there is no such thing. */
  readonly convert?: (value: Json) => unknown;
  /** The value for when there is none. Only a required key has one. */
  readonly fallback?: (holder: Json) => unknown;
  /** The minor version from which the rule holds. */
  readonly since?: number;
}

export type FieldRules = Readonly<Record<string, Field>>;

/** Checks that the required keys are there and that all have the right type. */
export function checkFields(object: Json, fields: FieldRules, site: Site, strays: Strays): Json {
  for (const key in fields) object = checkField(object, key, fields[key]!, site, strays);
  return object;
}

export function checkField(object: Json, key: string, field: Field, site: Site, strays: Strays): Json {
  const value = object.get(key);
  if (site.minor < (field.since ?? 0) || (value ? field.accepts(value) : !field.fallback)) return object;
  if (!value) {
    site.in(key).report("error", "missing_key", `is missing; it must be ${field.wanted}.`, "added it");
    return object.with(key, field.fallback!(object));
  }
  const converted = field.convert?.(value);
  const isKept = converted === undefined && !value.isEmpty;
  if (isKept) strays.push([`invalid_${key}`, value]);
  const fix = isKept ? `kept it in the metadata as ${quote(`invalid_${key}`)}` : "corrected it";
  site.in(key).report("error", "wrong_type", `must be ${field.wanted}, not ${describe(value)}.`, fix);
  const replacement = converted !== undefined ? converted : field.fallback?.(object);
  return replacement === undefined ? object.without(key) : object.with(key, replacement);
}

/** Checks that there are no other keys than `allowed`. */
export function checkNoOtherKeys(object: Json, allowed: readonly string[], site: Site, strays: Strays): Json {
  if (site.isFuture || object.entries.every(({ key }) => allowed.includes(key))) return object;
  for (const [key, value] of object.members) {
    if (allowed.includes(key)) continue;
    if (!value.isEmpty) strays.push([key, value]);
    const fix = value.isEmpty ? "removed it, as it was empty" : "moved it into the metadata";
    site.in(key).report("error", "unknown_key", "is not allowed here.", fix);
  }
  return object.withEntries(object.entries.filter(({ key }) => allowed.includes(key)));
}

/** `metadata` with the strays in it. Each keeps its key, numbered if another value has that. */
export function shelter(metadata: Json, strays: Strays): Json {
  if (strays.length === 0) return metadata;
  const held = metadata.members;
  const added: Strays = [];
  const lastNumbers = new Map<string, number>();
  for (const [key, value] of strays) {
    if (value.equals(held.get(key))) continue;
    let free = key;
    while (held.has(free)) {
      const number = (lastNumbers.get(key) ?? 1) + 1;
      lastNumbers.set(key, number);
      free = `${key}_${number}`;
    }
    held.set(free, value);
    added.push([free, value.reflowed()]);
  }
  return metadata.withNewMembers(added);
}

/** Checks an open object, which shelters its own strays. */
export function checkOpenObject(object: Json, fields: FieldRules, site: Site): Json {
  const strays: Strays = [];
  return shelter(checkFields(object, fields, site, strays), strays);
}

/** `holder` with `check` applied to its member `key`, if that is an object. */
export function checkMember(holder: Json, key: string, site: Site, check: (member: Json, site: Site) => Json): Json {
  const member = holder.get(key);
  return member?.kind === "object" ? holder.with(key, check(member, site.in(key))) : holder;
}

/** Checks `holder`'s metadata, then shelters the strays there. Those may land on a key that has rules of its own. */
export function checkMetadata(holder: Json, strays: Strays, site: Site, check: (data: Json, site: Site) => Json): Json {
  return checkMember(holder, "metadata", site, (metadata, here) => {
    const checked = check(metadata, here);
    return strays.length > 0 ? check(shelter(checked, strays), here.unreported()) : checked;
  });
}

export function describe(value: Json): string {
  if (value.kind === "string") return quote(value.text!, 40);
  if (!value.isContainer) return clip(value.literal!, 40);
  const isSmall = value.entries.length <= 6 && value.entries.every((entry) => !entry.value.isContainer);
  return isSmall ? clip(JSON.stringify(value.toData()), 60) : `this ${value.kind}`;
}
