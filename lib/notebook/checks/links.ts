/** Links to a heading, a file or an image that is not there. Whatever some usual viewer can follow counts as whole. */
import { quote } from "../../text/excerpts.ts";
import { headingAnchors, type LinkReader, loadLinkReader } from "../../text/markdown_links.ts";
import type { Cell } from "../model/cell.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { readMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import type { CheckedNotebook, CheckedWrite } from "./rule.ts";

/** These spare most cells, and most notebooks, the parser. */
const MAY_LINK = /\]\(|\]:|\b(?:href|src)\s*=/i;
const MAY_LINK_TO_ANCHOR = /(?:\]\(|\]:|\bhref\s*=)\s*["'<]?#/i;
/** How a link to an anchor starts in a notebook's JSON. */
const STORED_ANCHOR_LINKS = ["](#", "]: #", '=\\"#', "='#"];

/** The labels of Quarto and pandoc, of MyST, and of reStructuredText, and an id in HTML that is not Markdown's. */
const LABEL =
  /\{[^{}\n#]{0,100}#([^\s{}]+)|^\(([^()\n]+)\)=|(?:label|name): *(\S+)|^\.\. _([^:\n]+):|\b(?:id|name)=\\?["']([^"'\\]+)/gm;
/** The top of the page, a cell as Colab or JupyterLab addresses it, and a route of a web application. */
const NO_ANCHOR = /^(?:top)?$|^[\w-]+=|^[/!]/i;
/** A URL, a path from a server's root or a home folder, and a template. */
const NO_LOCAL_PATH = /^(?:[a-z][\w+.-]*:|[/\\~]|www\.)|^[\w.-]+\.(?:com|org|net|edu|gov|io)(?:\/|$)|[{$@\p{Cc}]/iu;
/** A site's page is made from one of these, and links name it with `.html` or with no extension. */
const PAGE_SOURCES = [".ipynb", ".md", ".qmd", ".Rmd", ".rst"];

interface Link {
  readonly index: number;
  readonly target: string;
}

export async function brokenLinks({ notebook, lacksFile }: CheckedNotebook): Promise<Diagnostic[]> {
  const cells = linkingCells(notebook, MAY_LINK);
  if (cells.length === 0) return [];
  const read = await loadLinkReader();
  const anchors = new Anchors(notebook, read);
  const found: Diagnostic[] = [];
  for (const link of linksIn(cells, read)) {
    const shown = quote(percentDecoded(link.target));
    if (link.target.startsWith("#")) {
      if (anchors.lacks(link.target)) found.push(broken(link, `The link ${shown} leads to no heading or anchor.`));
    } else if (lacksFile && pathsMeantBy(link.target)?.every(lacksFile)) {
      found.push(broken(link, `The link or image ${shown} leads to no file.`));
    }
  }
  return found;
}

/** The links that led somewhere before the write, and now do not. */
export async function newlyBrokenLinks({ before, after, changes }: CheckedWrite): Promise<Diagnostic[]> {
  if (!changes(STORED_ANCHOR_LINKS).some((change) => mayLoseAnchor(change.before, change.after))) return [];
  const cells = linkingCells(after, MAY_LINK_TO_ANCHOR);
  if (cells.length === 0) return [];
  const read = await loadLinkReader();
  const old = new Anchors(before, read);
  const now = new Anchors(after, read);
  return linksIn(cells, read)
    .filter(({ target }) => target.startsWith("#") && now.lacks(target) && !old.lacks(target))
    .map((link) => {
      const lead = `Cell ${link.index} links to ${quote(percentDecoded(link.target))}`;
      return broken(link, `${lead}, a heading or anchor that this edit changed or removed. Change the link too.`);
    });
}

/** All that a link inside one notebook can lead to. It is found when it is first needed. */
class Anchors {
  /** `null` if a cell is past the parser's limits, and so may hold any anchor. */
  #all: Set<string> | null | undefined;

  constructor(readonly notebook: Notebook, readonly read: LinkReader) {}

  lacks(target: string): boolean {
    const fragment = percentDecoded(target.slice(1));
    if (NO_ANCHOR.test(fragment)) return false;
    if (this.#all === undefined) this.#all = this.#find();
    // GitHub ignores case, and puts a prefix before each id.
    const spellings = [target.slice(1), fragment, fragment.toLowerCase().replace(/^user-content-/, "")];
    return spellings.every((spelling) => this.#all?.has(spelling) === false);
  }

  #find(): Set<string> | null {
    const anchors = new Set<string>();
    const headings: string[][] = [];
    for (let index = 0; index < this.notebook.cells.length; index++) {
      const cell = this.notebook.cells.at(index);
      const rendered = [...cell.type === "markdown" ? [cell.source] : [], ...outputsAs(cell, "text/markdown")];
      const html = outputsAs(cell, "text/html");
      for (const markdown of [...rendered, ...html.filter((text) => /<h[1-6]/i.test(text))]) {
        const found = this.read(markdown);
        if (!found && rendered.includes(markdown)) return null;
        headings.push([...found?.headings ?? []]);
        for (const id of found?.ids ?? []) anchors.add(id);
      }
      for (const text of [cell.source, ...html]) {
        for (const match of text.matchAll(LABEL)) anchors.add(match.slice(1).find(Boolean)!);
      }
    }
    return anchors.union(new Set(headingAnchors(headings.flat())));
  }
}

function outputsAs(cell: Cell, mime: string): string[] {
  return cell.outputs.map((output) => readMultiline(output.get("data")?.get(mime))).filter(Boolean);
}

function mayLoseAnchor(before: Cell | undefined, after: Cell | undefined): boolean {
  if (before?.type !== "markdown") return false;
  const headingsOf = (cell: Cell | undefined): string => JSON.stringify(cell?.headings.map(({ text }) => text) ?? []);
  return headingsOf(before) !== headingsOf(after) || /\b(?:id|name)\s*=/i.test(before.source);
}

function linkingCells({ cells }: Notebook, sign: RegExp): { index: number; source: string }[] {
  const found: { index: number; source: string }[] = [];
  cells.forEach((cell, index) => {
    // Unlike `type`, `isCode` is told without opening the cell.
    if (!cell.isCode && cell.type === "markdown" && sign.test(cell.source)) found.push({ index, source: cell.source });
  });
  return found;
}

function linksIn(cells: readonly { index: number; source: string }[], read: LinkReader): Link[] {
  return cells.flatMap(({ index, source }) =>
    Array.from(new Set(read(source)?.targets), (target) => ({ index, target }))
  );
}

/** The paths of which any one would make the link whole; `undefined` if it names no file beside the notebook. */
function pathsMeantBy(target: string): string[] | undefined {
  const spelt = target.replace(/[?#].*/s, "");
  const path = percentDecoded(spelt).replaceAll("\\", "/");
  // A bare word may be the label of another page of a book.
  if (NO_LOCAL_PATH.test(path) || !/[./]/.test(path)) return undefined;
  const page = /\.html$|\/[^./]*$/.test(path) ? path.replace(/\.html$|\/$/, "") : undefined;
  return [
    path,
    spelt,
    // IPython's first notebooks named the files beside them like this.
    path.replace(/^files\//, ""),
    ...page === undefined ? [] : PAGE_SOURCES.map((extension) => page + extension),
  ];
}

function broken({ index, target }: Link, message: string): Diagnostic {
  return { code: "broken_link", severity: "warning", index, name: target, message };
}

function percentDecoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch (error) {
    if (error instanceof URIError) return target;
    throw error;
  }
}
