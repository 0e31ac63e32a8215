/** Where Markdown links to, and the anchors by which it can be linked to. */
import { Parser } from "htmlparser2";
import { withoutMath } from "./latex.ts";

/** The parser takes quadratic time over some text. */
const LONGEST_READ = 30_000;
const EMBEDDED_DATA = /\bdata:[\w/+.-]+;base64,[\w+/=]+/g;
const SOURCE_TAGS = ["img", "video", "audio", "source"];

export interface MarkdownLinks {
  /** Of links and images, as a browser gets them. */
  readonly targets: readonly string[];
  /** The text of each heading. */
  readonly headings: readonly string[];
  /** The `id` and `name` attributes of its HTML. */
  readonly ids: readonly string[];
}

/** The answer is `undefined` for Markdown that is past a limit. */
export type LinkReader = (markdown: string) => MarkdownLinks | undefined;

export async function loadLinkReader(): Promise<LinkReader> {
  const { marked } = await import("marked");

  function read(markdown: string): MarkdownLinks {
    const found = { targets: [] as string[], headings: [] as string[], ids: [] as string[] };
    let isInHeading = false;
    new Parser({
      onopentag(tag, { id, name, href, src }) {
        const target = tag === "a" ? href : SOURCE_TAGS.includes(tag) ? src : undefined;
        if (target) found.targets.push(target.trim());
        for (const anchor of [id, name]) if (anchor) found.ids.push(anchor);
        if (!/^h[1-6]$/.test(tag)) return;
        found.headings.push("");
        isInHeading = true;
      },
      ontext(text) {
        if (isInHeading) found.headings[found.headings.length - 1] += text;
      },
      onclosetag(tag) {
        if (/^h[1-6]$/.test(tag)) isInHeading = false;
      },
    }).end(marked.parse(markdown, { async: false }));
    return found;
  }

  return (source) => {
    const markdown = source.replace(EMBEDDED_DATA, "data:");
    if (markdown.length > LONGEST_READ) return undefined;
    try {
      const whole = read(markdown);
      // `$f[x](y)$` is no link, but a heading's formula is part of its anchor.
      const prose = withoutMath(markdown);
      if (prose === markdown) return whole;
      const outsideMath = new Set(read(prose).targets);
      return { ...whole, targets: whole.targets.filter((target) => outsideMath.has(target)) };
    } catch (error) {
      // Quotes or lists that nest thousands deep exhaust the stack.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  };
}

/** The anchors of a page's headings, as Jupyter spells them and as GitHub does. */
export function headingAnchors(headings: readonly string[]): string[] {
  const anchors: string[] = [];
  const repeats = new Map<string, number>();
  for (const heading of headings) {
    // A tag at either end of a heading leaves a space there, which some viewers keep.
    for (const text of new Set([heading, heading.trim()])) {
      const slug = text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}\p{Pc} -]/gu, "").replaceAll(" ", "-");
      const earlier = repeats.get(slug) ?? 0;
      repeats.set(slug, earlier + 1);
      anchors.push(text.replaceAll(" ", "-"), earlier > 0 ? `${slug}-${earlier}` : slug);
    }
  }
  return anchors;
}
