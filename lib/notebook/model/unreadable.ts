/** Names the cause when bytes are not JSON. */
import { isUtf8 } from "node:buffer";
import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { bomLength, decode, LF, locate, skipSpace } from "../../json/bytes.ts";
import { type JsonSyntaxError, MAX_DEPTH } from "../../json/scan.ts";
import { quote } from "../../text/excerpts.ts";
import { findConflictMarker } from "./conflict_markers.ts";

const RESTORE = "Restore it from git or its .bak";
/** A cell's marker, a YAML header, or the first line that marimo or Databricks writes. */
const TEXT_NOTEBOOK_START = /^(?:# ?%%|(?:# )?---\r?\n|import marimo\b|# Databricks notebook source)/;

/** Such a file is better told as cut off than as one in another encoding. */
export function isCutInCharacter(bytes: Uint8Array): boolean {
  const lastStart = bytes.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
  return bytes[lastStart]! >= 0xc0 && isUtf8(bytes.subarray(0, lastStart));
}

export function notUtf8(bytes: Uint8Array): NbEditError {
  const startsAsUtf16 = [0xfffe, 0xfeff].includes(bytes[0]! << 8 | bytes[1]!);
  return new NbEditError(
    "not_utf8",
    `This file is not UTF-8${startsAsUtf16 ? " but UTF-16, as PowerShell's > writes it" : ""}, so Jupyter cannot ` +
      "read it. If it is a notebook, save it as UTF-8 from a text editor, then try again.",
  );
}

export function notJson(bytes: Uint8Array, error: JsonSyntaxError): NbEditError {
  const start = skipSpace(bytes, bomLength(bytes));
  const opening = decode(bytes, start, start + 200);
  if (opening.startsWith("version https://git-lfs")) {
    return new NbEditError("lfs_pointer", "This file is a Git LFS pointer, not the notebook. Run: git lfs pull");
  }
  if (/^<(!doctype|html|head|body|meta|!--|\?xml)/i.test(opening)) {
    return new NbEditError(
      "html_page",
      "This file is a saved web page (HTML), not a notebook. Download the raw file instead (on GitHub: Raw).",
    );
  }
  if (TEXT_NOTEBOOK_START.test(opening)) {
    return new NbEditError("not_a_notebook", "This file holds a script or Markdown, not a notebook's JSON.", {
      remedy: "Rename it to end in .py, .md or the like, and pass that path to learn how to import it.",
    });
  }
  const marker = findConflictMarker(bytes);
  if (marker !== undefined) {
    const { line } = locate(bytes, marker);
    return new NbEditError(
      "conflict_markers",
      `This file has git conflict markers, the first on line ${line}.`,
      {
        remedy: say`Run ${toolCall("repair_notebook")} to merge by cell, with ${argument("conflicts")} to take a side.`,
        place: { line },
      },
    );
  }
  return syntaxFault(bytes, error);
}

function syntaxFault(bytes: Uint8Array, { fault, message, offset, path }: JsonSyntaxError): NbEditError {
  const { line, column } = locate(bytes, offset);
  const step = path[0] === "cells" ? path[1] : path[2] === "cells" ? path[3] : undefined;
  const index = typeof step === "number" ? step : undefined;
  const where = `line ${line}, column ${column}${index === undefined ? "" : `, in cell ${index}`}`;
  const near = `near ${quote(excerpt(bytes, offset), 100)}`;
  const place = { line, index };
  const repair = toolCall("repair_notebook");
  switch (fault) {
    case "too_deep":
      return new NbEditError(
        "too_deep",
        `The JSON is nested deeper than the limit of ${MAX_DEPTH} levels, at ${where}.`,
        { remedy: "Flatten it.", place },
      );
    case "cut_off":
      return new NbEditError(
        "cut_off",
        `This file is cut off, or lacks a closing bracket or quote: it ends at ${where}, ${near}, with its JSON ` +
          "still unclosed. What is missing, and where, cannot be known.",
        { remedy: `${RESTORE}, or complete it by hand.`, place },
      );
    case "extra_data":
      return new NbEditError(
        "extra_data",
        `This file has extra data after the end of its JSON, at ${where}, ${near}.`,
        {
          remedy:
            say`${repair} removes stray closing brackets, NUL bytes and a second copy of the notebook; anything else needs a text editor.`,
          place,
        },
      );
    case "syntax":
      return new NbEditError(
        "syntax_error",
        `This file is not valid JSON: syntax error at ${where}: ${message}, ${near}.`,
        {
          remedy:
            say`${repair} mends commas, lone backslashes and control characters; anything else needs a text editor.`,
          place,
        },
      );
  }
}

/** A few bytes on either side, without the characters that the window would cut in two. */
function excerpt(bytes: Uint8Array, offset: number): string {
  const lineEnd = bytes.indexOf(LF, offset);
  const end = Math.min(lineEnd < 0 ? bytes.length : lineEnd, offset + 30);
  return decode(bytes, Math.max(0, offset - 50), end).replace(/^\ufffd+|\ufffd+$/g, "").replace(/\s+/g, " ").trim();
}
