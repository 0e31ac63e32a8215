/** All that the page needs libraries for. They are loaded when the first page is made. */
import { withoutLongData } from "../text/data_uri.ts";
import { fingerprint } from "../text/fingerprint.ts";
import { htmlOf, type HtmlToken, type ImageFinder, tokensOf } from "./fragment.ts";
import { type Highlighter, loadHighlighter } from "./highlight.ts";
import { linesOf, type ShownLine } from "./lines.ts";
import { loadMarkdown, type MarkdownRenderer } from "./markdown.ts";
import { loadSanitiser, type Sanitiser } from "./sanitise.ts";

export class Painter {
  private constructor(
    private readonly highlight: Highlighter,
    private readonly renderMarkdown: MarkdownRenderer,
    private readonly sanitise: Sanitiser,
  ) {}

  static async load(): Promise<Painter> {
    return new Painter(await loadHighlighter(), await loadMarkdown(), await loadSanitiser());
  }

  /** Embedded data stands as a fingerprint, so that a change in it still shows. */
  lines(source: string, language?: string): ShownLine[] {
    return linesOf(this.highlight(withoutLongData(source, fingerprint), language));
  }

  markdownTokens(source: string, findImage?: ImageFinder): HtmlToken[] {
    return tokensOf(this.renderMarkdown(source), findImage);
  }

  /** The only way by which a notebook's own markup gets into the page. */
  rich(tokens: readonly HtmlToken[]): string {
    return `<article class="rich">${this.sanitise(htmlOf(tokens))}</article>`;
  }
}
