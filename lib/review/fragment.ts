/** A notebook's HTML as a flat list of tags and texts, made ready to stand in the page. The sanitiser comes after. */
import { Parser } from "htmlparser2";
import { asBuffer, encode } from "../json/bytes.ts";
import { decodeImage, type Image } from "../notebook/outputs/images.ts";
import { clip } from "../text/excerpts.ts";
import { escaped } from "./html.ts";

/** Their content is no text for a reader. */
const UNREAD = new Set(["style", "head", "title", "template", "noscript", "select", "textarea"]);
/** They would run or load something, so a note stands in their place. */
const ACTIVE = new Set(["script", "iframe", "object", "embed", "video", "audio", "canvas"]);
const VOID = new Set(["br", "hr", "img"]);
const LONGEST_ADDRESS = 120;

export interface OpenTag {
  readonly kind: "open";
  readonly name: string;
  readonly attributes: Record<string, string>;
}

export type HtmlToken =
  | OpenTag
  | { readonly kind: "close"; readonly name: string }
  | { readonly kind: "text"; readonly text: string };

/** The image that a cell holds under an address such as `attachment:plot.png`. */
export type ImageFinder = (address: string) => Image | undefined;

/** Every tag that is opened is closed, whatever the HTML was like. */
export function tokensOf(html: string, findImage?: ImageFinder): HtmlToken[] {
  const tokens: HtmlToken[] = [];
  let skipped: { depth: number; start: number } | undefined;
  const parser: Parser = new Parser({
    onopentag(name, attributes) {
      if (skipped) skipped.depth++;
      else if (UNREAD.has(name) || ACTIVE.has(name) || name === "svg") {
        if (ACTIVE.has(name)) tokens.push(...absent(`${name} left out`, attributes.src));
        skipped = { depth: 1, start: parser.startIndex };
      } else tokens.push(...opening(name, attributes, findImage));
    },
    ontext(text) {
      if (!skipped) tokens.push({ kind: "text", text });
    },
    onclosetag(name) {
      if (!skipped) {
        if (!VOID.has(name)) tokens.push({ kind: "close", name });
      } else if (--skipped.depth === 0) {
        if (name === "svg") tokens.push(...svgAsImage(html.slice(skipped.start, parser.endIndex + 1)));
        skipped = undefined;
      }
    },
  });
  parser.end(html);
  return tokens;
}

export function htmlOf(tokens: readonly HtmlToken[]): string {
  return tokens.map((token) => {
    if (token.kind === "text") return escaped(token.text);
    if (token.kind === "close") return `</${escaped(token.name)}>`;
    const attributes = Object.entries(token.attributes).map(([name, value]) => ` ${escaped(name)}="${escaped(value)}"`);
    return `<${escaped(token.name)}${attributes.join("")}>`;
  }).join("");
}

/** In an `img`, a browser lets an SVG neither run nor load anything. */
export function dataUri({ mimeType, bytes }: Image): string {
  const content = mimeType === "image/svg+xml" ? withNamespace(bytes) : bytes;
  return `data:${mimeType};base64,${asBuffer(content).toString("base64")}`;
}

function withNamespace(svg: Uint8Array): Uint8Array {
  const text = asBuffer(svg).toString();
  if (/<svg\b[^>]*\sxmlns=/.test(text)) return svg;
  return encode(text.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'));
}

function opening(name: string, given: Record<string, string>, findImage: ImageFinder | undefined): HtmlToken[] {
  // The page's own marks are data attributes, which a notebook must not forge.
  const attributes = Object.fromEntries(Object.entries(given).filter(([key]) => !key.startsWith("data-")));
  if (name === "a" && given.href) attributes.title = given.href;
  if (name !== "img") return [{ kind: "open", name, attributes }];
  const address = given.src ?? "";
  const image = address.startsWith("data:")
    ? decodeImage(address.slice(address.indexOf(",") + 1))
    : findImage?.(address);
  if (image) return [{ kind: "open", name, attributes: { ...attributes, src: dataUri(image) } }];
  return absent(given.alt ? `image "${given.alt}" not loaded` : "image not loaded", address);
}

/** An SVG that gives no size is a store of icons for others, and shows nothing by itself. */
function svgAsImage(svg: string): HtmlToken[] {
  const image = /^<svg\b[^>]*\s(viewBox|width)=/i.test(svg) ? decodeImage(svg) : undefined;
  return image ? [{ kind: "open", name: "img", attributes: { src: dataUri(image) } }] : [];
}

function absent(what: string, address = ""): HtmlToken[] {
  return [
    { kind: "open", name: "span", attributes: { "data-absent": "true" } },
    { kind: "text", text: address ? `${what}: ${clip(address, LONGEST_ADDRESS)}` : what },
    { kind: "close", name: "span" },
  ];
}
