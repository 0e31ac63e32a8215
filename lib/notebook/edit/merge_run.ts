import { Json } from "../../json/value.ts";
import { metadataToExtend } from "./cell_edits.ts";
import { assign, isRestMarker, withStoredKeys } from "./metadata.ts";

/** Throws if the holder has a fault after a merge that it did not have before. */
export type HolderCheck = (after: Json, before: Json) => void;

/**
 * Merge patches to the metadata of a cell or the root, with no other edit of it between them. Each costs by its own
 * size, not by the metadata's.
 */
export class MergeRun {
  readonly #metadata: OpenObject;

  constructor(readonly holder: Json, readonly check: HolderCheck) {
    this.#metadata = new OpenObject(metadataToExtend(holder));
  }

  /** Returns the keys that the patch removed. */
  add(patch: Json): string[] {
    // A key's rule looks at no other key's value, so the parts that the patch touches show every new fault.
    const before = this.#metadata.partFor(patch);
    this.#metadata.merge(patch);
    const after = this.#metadata.partFor(patch);
    this.check(this.holder.with("metadata", after), this.holder.with("metadata", before));
    const kept = after.members;
    return [...before.members.keys()].filter((key) => !kept.has(key));
  }

  finish(): Json {
    const metadata = this.#metadata.close();
    const staysAbsent = metadata.isEmpty && this.holder.get("metadata")?.kind !== "object";
    return staysAbsent ? this.holder : this.holder.with("metadata", metadata);
  }
}

/** An object that is changed in place, and becomes a value again at the end. */
class OpenObject {
  readonly #members: Map<string, Json | OpenObject>;

  constructor(readonly stored: Json) {
    this.#members = stored.members;
  }

  /** Only the members that `patch` names, at every depth. */
  partFor(patch: Json): Json {
    const part: [string, Json][] = [];
    for (const [key, wanted] of withStoredKeys(patch.members, this.#members)) {
      const inner = wanted.kind === "object" ? this.#open(key) : undefined;
      const member = inner?.partFor(wanted) ?? this.#closed(key);
      if (member) part.push([key, member]);
    }
    return Json.object(part);
  }

  merge(patch: Json): void {
    for (const [key, wanted] of withStoredKeys(patch.members, this.#members)) {
      const inner = wanted.kind === "object" ? this.#open(key) : undefined;
      if (inner) inner.merge(wanted);
      else if (wanted.kind === "null") this.#members.delete(key);
      else if (!isRestMarker(key, wanted, () => this.close())) {
        this.#members.set(key, assign(this.#closed(key), wanted, true));
      }
    }
  }

  close(): Json {
    const before = this.stored.members;
    const added = [...this.#members.keys()].filter((key) => !before.has(key));
    // New keys go in first, while the old ones still show whether keys are kept sorted.
    const all = added.length === 0 ? this.stored : this.stored.withNewMembers(added.map((key) => [key, Json.of(null)]));
    const visible = all.members;
    return all.map((value, at) => {
      const { key } = all.entries[at]!;
      const isHiddenByRepeat = visible.get(key) !== value && this.#members.has(key);
      return isHiddenByRepeat ? value : this.#closed(key);
    });
  }

  #open(key: string): OpenObject | undefined {
    const member = this.#members.get(key);
    if (member instanceof OpenObject) return member;
    if (member?.kind !== "object") return undefined;
    const opened = new OpenObject(member);
    this.#members.set(key, opened);
    return opened;
  }

  #closed(key: string): Json | undefined {
    const member = this.#members.get(key);
    return member instanceof OpenObject ? member.close() : member;
  }
}
