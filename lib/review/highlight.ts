/** Source as pieces of text, each with the class that colours it. */
import type { HLJSApi } from "highlight.js";
import { Parser } from "htmlparser2";

/** The library's patterns get slow on longer sources, which then stay plain. */
const LONGEST_HIGHLIGHTED = 50_000;

export interface Piece {
  readonly text: string;
  /** "" for plain text. */
  readonly className: string;
}

export type Highlighter = (source: string, language: string | undefined) => Piece[];

export async function loadHighlighter(): Promise<Highlighter> {
  const library: HLJSApi = (await import("highlight.js/lib/core")).default.newInstance();
  // The names are those of `languageOf`.
  const grammars = {
    python: await import("highlight.js/lib/languages/python"),
    r: await import("highlight.js/lib/languages/r"),
    julia: await import("highlight.js/lib/languages/julia"),
    sql: await import("highlight.js/lib/languages/sql"),
    shell: await import("highlight.js/lib/languages/bash"),
    javascript: await import("highlight.js/lib/languages/javascript"),
    c: await import("highlight.js/lib/languages/cpp"),
    dotnet: await import("highlight.js/lib/languages/csharp"),
    scala: await import("highlight.js/lib/languages/scala"),
    markdown: await import("highlight.js/lib/languages/markdown"),
  };
  for (const [name, grammar] of Object.entries(grammars)) library.registerLanguage(name, grammar.default);
  return (source, language) => {
    if (!language || !library.getLanguage(language) || source.length > LONGEST_HIGHLIGHTED) return plain(source);
    return piecesOf(library.highlight(source, { language }).value);
  };
}

function plain(text: string): Piece[] {
  return [{ text, className: "" }];
}

/** The library nests its spans across lines. Flat pieces can be cut at any line end or changed word. */
function piecesOf(html: string): Piece[] {
  const pieces: Piece[] = [];
  const open: string[] = [];
  new Parser({
    onopentag: (_name, attributes) => open.push(/^hljs-(\w+)/.exec(attributes.class ?? "")?.[0] ?? ""),
    ontext: (text) => pieces.push({ text, className: open.at(-1) ?? "" }),
    onclosetag: () => open.pop(),
  }).end(html);
  return pieces;
}
