/** A notebook as plain text, for git to compare. */
import { isAbsolute } from "node:path";
import { asRefusal, unlessRefused } from "../base/error.ts";
import { decode } from "../json/bytes.ts";
import { plainText } from "../notebook/compare/plain_text.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import { CleanFilter, filterOptionsOf } from "./git_filter.ts";
import { flag } from "./schema.ts";
import { definePlainRead, type PlainReadTool } from "./tool.ts";
import { plainView, replyWith } from "./view/reply.ts";
import { CLEAN_ARGUMENTS, type CleanArguments } from "./catalog/clean.ts";

interface TextconvArguments extends CleanArguments {
  readonly filtered?: boolean;
}

const TEXT_VIEW = plainView<{ text: string }>(({ text }, page) => page.add(text));

export const textconv: PlainReadTool<TextconvArguments, { text: string }> = definePlainRead({
  name: "textconv",
  description: "Print a whole notebook as plain text, for git's textconv.",
  details: "A file that is no notebook is printed as it is, so that git diff still works on it.",
  returns: "text",
  example: "analysis.ipynb",
  isCommandOnly: true,
  args: {
    filtered: flag("Show a file of the work tree as git's filter, with the options below, would store it"),
    ...CLEAN_ARGUMENTS,
  },
  async run(workspace, args) {
    const file = workspace.read(args.path, { isQuiet: true });
    // Git names a stored version by a temporary file's absolute path. Any other file has not been through the filter.
    const bytes = args.filtered && !isAbsolute(args.path) ? await asStored(args.path, file.bytes, args) : file.bytes;
    const text = unlessRefused(() => plainText(Notebook.open(bytes, file.rev))) ?? decode(bytes);
    return replyWith(TEXT_VIEW, { text });
  },
});

/** What the filter refuses, the filter itself reports. */
async function asStored(path: string, bytes: Uint8Array, args: CleanArguments): Promise<Uint8Array> {
  const filter = new CleanFilter({ options: filterOptionsOf(args), history: false, warn: () => {} });
  try {
    return await filter.clean(path, bytes);
  } catch (error) {
    asRefusal(error);
    return bytes;
  } finally {
    await filter.close();
  }
}
