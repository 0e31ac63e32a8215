/** Markdown with Jupyter's formulas as HTML, which is not sanitised yet. */
import type { TokenizerAndRendererExtension } from "marked";
import { escaped } from "./html.ts";

/** The parser gets slow on some longer texts, which are then shown as they are written. */
const LONGEST_RENDERED = 30_000;
const DATA_URI = /;base64,[\w+/=]+/g;

const DISPLAY_MATH = String.raw`\$\$([^]+?)\$\$|(\\begin\{([a-zA-Z]+\*?)\}[^]*?\\end\{\3\})`;
const INLINE_MATH = String.raw`\$((?:\\[^]|[^\\$])+?)\$`;

export type MarkdownRenderer = (source: string) => string;

export async function loadMarkdown(): Promise<MarkdownRenderer> {
  const { Marked } = await import("marked");
  const { default: temml } = await import("temml");
  const formula = (name: string, level: "block" | "inline", pattern: RegExp): TokenizerAndRendererExtension => ({
    name,
    level,
    start: level === "inline" ? (text) => /\$|\\begin\{/.exec(text)?.index : undefined,
    tokenizer(text) {
      const [raw, display, environment, , inline] = pattern.exec(text) ?? [];
      return raw
        ? { type: name, raw, tex: display ?? environment ?? inline, isInline: inline !== undefined }
        : undefined;
    },
    renderer({ raw, tex, isInline }) {
      try {
        return temml.renderToString(tex, { displayMode: !isInline, throwOnError: true });
      } catch {
        // The library throws errors of several kinds for what it cannot set, and the formula is then shown as written.
        return `<code>${escaped(raw)}</code>`;
      }
    },
  });
  const parser = new Marked({
    extensions: [
      formula("blockMath", "block", new RegExp(`^(?:${DISPLAY_MATH})`)),
      formula("inlineMath", "inline", new RegExp(`^(?:${DISPLAY_MATH}|${INLINE_MATH})`)),
    ],
    renderer: { checkbox: ({ checked }) => checked ? "☑ " : "☐ " },
  });
  return (source) => {
    try {
      if (source.replace(DATA_URI, "").length <= LONGEST_RENDERED) return parser.parse(source, { async: false });
    } catch (error) {
      // Thousands of nested quotes or lists overflow the parser's stack.
      if (!(error instanceof RangeError)) throw error;
    }
    return `<pre>${escaped(source)}</pre>`;
  };
}
