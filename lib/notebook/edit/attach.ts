import { Buffer } from "node:buffer";
import { freeAttachmentName, refersTo } from "../model/attachments.ts";
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";
import type { ImageType } from "../outputs/image_formats.ts";
import { attachmentsToExtend, withSource } from "./cell_edits.ts";

export interface Attached {
  readonly cell: Cell;
  /** The attachment's: the file's name, numbered if the cell holds another image under that. */
  readonly name: string;
}

/** The cell with the image among its attachments, and with a link to it at its end unless it has one. */
export function withAttachment(cell: Cell, fileName: string, type: ImageType, bytes: Uint8Array): Attached {
  const attachments = attachmentsToExtend(cell);
  // Jupyter shows an attachment through a base64 data URL, so an SVG too is stored as base64.
  const base64 = Buffer.from(bytes).toString("base64");
  const held = cell.attachments;
  const holdsIt = (name: string): boolean => readMultiline(held.get(name)?.get(type)).replace(/\s/g, "") === base64;
  const name = freeAttachmentName(fileName, (each) => held.has(each) && !holdsIt(each));

  let result = cell;
  if (!held.has(name)) {
    const data = type === "image/svg+xml" ? [base64] : base64;
    result = cell.become(cell.json.with("attachments", attachments.with(name, { [type]: data })));
  }
  if (refersTo(cell.source, name)) return { cell: result, name };
  return {
    cell: withSource(result, cell.source + paragraphBreakAfter(cell.source) + linkTo(name), { keepOutputs: true }),
    name,
  };
}

function linkTo(name: string): string {
  const target = encodeURI(name);
  // Markdown ends a bare target at an unpaired parenthesis.
  const url = /[()]/.test(target) ? `<attachment:${target}>` : `attachment:${target}`;
  return `![${name.replace(/[[\]\\]/g, "\\$&").replace(/\s/g, " ")}](${url})`;
}

function paragraphBreakAfter(source: string): string {
  const lineEnd = source.includes("\r\n") ? "\r\n" : "\n";
  if (source === "" || source.endsWith(lineEnd + lineEnd)) return "";
  return source.endsWith(lineEnd) ? lineEnd : lineEnd + lineEnd;
}
