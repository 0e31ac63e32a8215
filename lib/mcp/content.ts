/** A tool's result as MCP content. */
import { Buffer } from "node:buffer";
import { errorText, type NbEditError } from "../base/error.ts";
import type { Dialect } from "../base/words.ts";
import { cutToBytes, type Medium } from "../tools/view/page.ts";
import type { Result } from "../tools/view/result.ts";

/** The default of `--page-size`. VS Code puts a larger reply into a file, which costs the model another call. */
const TEXT_REPLY_BYTES = 8000;

export const MODEL_MEDIUM: Medium = {
  budget: TEXT_REPLY_BYTES,
  spellCall: (tool, args) => `${tool} ${JSON.stringify(args)}`,
  paint: (text) => text,
};

type ContentBlock = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

export type ToolReply = {
  content: ContentBlock[];
  structuredContent?: { result: readonly object[]; warnings?: readonly string[] };
  isError?: true;
};

export function replyOf({ content, warnings, images }: Result): ToolReply {
  const texts = typeof content === "string" ? [content] : [content].flat().map((item) => JSON.stringify(item));
  if (warnings.length > 0) texts.push(JSON.stringify({ warnings }));
  return {
    content: [
      ...texts.map((text): ContentBlock => ({ type: "text", text })),
      ...images.map(({ bytes, mimeType }): ContentBlock => ({
        type: "image",
        data: Buffer.from(bytes).toString("base64"),
        mimeType,
      })),
    ],
    ...(Array.isArray(content) && { structuredContent: { result: content, ...(warnings.length > 0 && { warnings }) } }),
  };
}

export function failureOf(error: NbEditError, dialect: Dialect, { budget }: Medium): ToolReply {
  return { content: [{ type: "text", text: cutToBytes(errorText(error, dialect), budget) }], isError: true };
}
