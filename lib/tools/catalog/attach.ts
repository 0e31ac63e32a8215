import { basename } from "node:path";
import { NbEditError } from "../../base/error.ts";
import { withAttachment } from "../../notebook/edit/attach.ts";
import { imageTypeOf } from "../../notebook/outputs/image_formats.ts";
import type { Picking } from "../../notebook/pick/picker.ts";
import { clip, quote } from "../../text/excerpts.ts";
import { type CellPlace, defineEdit, type EditTool } from "../edit_tool.ts";
import { pathTo } from "../schema.ts";
import { cellReport } from "../view/cell_reports.ts";
import { picking } from "./shared.ts";

const LARGEST_IMAGE = 32 * 2 ** 20;

export const attachFile: EditTool<Picking & { readonly file: string }, CellPlace & { name: string }> = defineEdit({
  name: "attach_file",
  description: "Attach an image file (PNG, JPEG, GIF, SVG) to a Markdown cell, and link it there.",
  signature: "Markdown CELL,file: an image",
  details: "The type is known by the content. The link is appended unless the cell has it. If the cell holds another " +
    "image under the file's name, the new one gets a numbered name.",
  returns: "{index, id, name, rev}",
  positionals: ["file"],
  example: "analysis.ipynb diagram.png --index 0",
  effect: "adds",
  args: { ...picking("index", "cell_id"), file: pathTo("read", "The image") },
  apply(draft, args, { workspace }) {
    const slot = draft.findOne(args);
    const cell = draft.cell(slot);
    if (cell.type !== "markdown") {
      throw new NbEditError(
        "not_markdown",
        `Cell ${slot} is a ${clip(cell.type, 40)} cell, and only Markdown shows attachments.`,
        {
          remedy: "Pick a Markdown cell, or insert one first.",
        },
      );
    }
    const { path, bytes } = workspace.readBytes(args.file, LARGEST_IMAGE);
    const type = imageTypeOf(bytes);
    if (!type || type === "image/webp") {
      throw new NbEditError("not_an_image", `${args.file} is no PNG, JPEG, GIF or SVG, judged by its content.`, {
        remedy: "Convert it to one of them.",
      });
    }
    const attached = withAttachment(cell, basename(path), type, bytes);
    draft.replace(slot, attached.cell);
    return (outcome) => {
      const { place, name } = cellReport(outcome, slot);
      return { fields: { ...place, name: attached.name }, text: `Attached ${quote(attached.name)} to ${name}.` };
    };
  },
});
