/** Text as HTML that shows exactly that text. */

import { unicodeEscape } from "../base/unicode_escape.ts";

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** Control codes but tab and line ends, and the marks by which code can be made to read otherwise than it runs. */
const INVISIBLE = /(?![\t\n\r])[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069\ufeff]/gu;

export function escaped(text: string): string {
  const visible = text.replace(INVISIBLE, unicodeEscape);
  return visible.replace(/[&<>"]/g, (sign) => ENTITIES[sign]!);
}

/** A remark of the page's own. */
export function note(text: string): string {
  return `<p class="note">${escaped(text)}</p>`;
}

/** `summary` and `body` are HTML. */
export function folded(className: string, summary: string, body: string, isOpen = false): string {
  return `<details class="${className}"${isOpen ? " open" : ""}><summary>${summary}</summary>${body}</details>`;
}

/** The two versions beside each other or, on a narrow screen, one above the other. Either may be "". */
export function sideBySide(older: string, newer: string): string {
  const side = (className: string, label: string, body: string): string =>
    body && `<figure class="${className}"><figcaption>${label}</figcaption>${body}</figure>`;
  const [oldLabel, newLabel] = older && newer ? ["Before", "After"] : ["Removed", "New"];
  return `<section class="sides">${side("old", oldLabel, older)}${side("new", newLabel, newer)}</section>`;
}
