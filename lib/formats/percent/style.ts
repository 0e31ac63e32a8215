import type { Json } from "../../json/value.ts";
import { declaredLanguage, type ScriptLanguage } from "../languages.ts";
import { Magics, withoutSign } from "./magics.ts";

export interface StyleSources {
  readonly extension: string;
  readonly signs: ScriptLanguage;
  /** The script's header and the notebook's metadata. The first that names a language decides. */
  readonly metadata: readonly (Json | undefined)[];
  /** Objects of jupytext's options. The first that has an option decides. */
  readonly options: readonly (Json | undefined)[];
  /** Hydrogen's variant leaves magics as they are. */
  readonly isHydrogen?: boolean;
  /** Markers are `#%%`. */
  readonly isTight?: boolean;
}

/** How one script spells its cells. */
export class Style {
  readonly extension: string;
  readonly comment: string;
  readonly language: string;
  readonly isHydrogen: boolean;
  readonly #sources: StyleSources;
  readonly #marker: RegExp;
  readonly #magics = new Map<string, Magics>();

  constructor(sources: StyleSources) {
    this.#sources = sources;
    this.extension = sources.extension;
    this.comment = sources.signs.comment;
    this.language = sources.metadata.map(declaredLanguage).find(Boolean) ?? sources.signs.name;
    this.isHydrogen = sources.isHydrogen ?? false;
    // Besides `%%`, the markers that nbconvert and IPython write.
    const sign = `^\\s*${RegExp.escape(this.comment)}\\s*`;
    this.#marker = new RegExp(`${sign}(?:%%(%*\\s[^]*|$)|(?:<codecell>|In\\[[0-9 ]*\\]:?)\\s*$)`);
  }

  with(changes: Partial<StyleSources>): Style {
    return new Style({ ...this.#sources, ...changes });
  }

  option(name: string): Json | undefined {
    return this.#sources.options.map((options) => options?.get(name)).find((value) => value && !value.isEmpty);
  }

  flag(name: string, otherwise: boolean): boolean {
    const value = this.option(name);
    return value?.kind === "boolean" ? value.literal === "true" : otherwise;
  }

  filter(name: "cell_metadata_filter" | "notebook_metadata_filter"): string {
    return this.option(name)?.text ?? "";
  }

  magicsOf(language: string): Magics {
    const magics = this.#magics.get(language) ?? new Magics(language, this.flag("comment_magics", !this.isHydrogen));
    this.#magics.set(language, magics);
    return magics;
  }

  isMarker(line: string): boolean {
    return this.#marker.test(line);
  }

  /** What a marker says after its `%%`. */
  markerText(line: string): string {
    return this.#withoutCommentEnd(this.#marker.exec(line)?.[1] ?? "");
  }

  markerLine(text: string): string {
    const line = this.commented("%%" + text);
    return this.#sources.isTight ? line.replace(" ", "") : line;
  }

  commented(line: string): string {
    return [this.comment, line, this.#sources.signs.commentEnd].filter(Boolean).join(" ");
  }

  uncommented(line: string): string {
    return this.#withoutCommentEnd(withoutSign(line, this.comment));
  }

  #withoutCommentEnd(line: string): string {
    const { commentEnd } = this.#sources.signs;
    return commentEnd && line.endsWith(commentEnd) ? line.slice(0, -commentEnd.length).replace(/ $/, "") : line;
  }
}
