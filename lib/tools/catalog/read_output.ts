import { argument, say } from "../../base/words.ts";
import { type Image, imagesOf, type StoredImage } from "../../notebook/outputs/images.ts";
import { outputText } from "../../notebook/outputs/outputs.ts";
import { whyNotShown } from "../../notebook/outputs/showing.ts";
import { mimeTypesOf, textOfType } from "../../notebook/outputs/stored_forms.ts";
import type { Picking } from "../../notebook/pick/picker.ts";
import { formatSize } from "../../text/excerpts.ts";
import { cliOnly, countFrom, flag, type Optional, optional, optionalText, pathTo, unlisted } from "../schema.ts";
import { defineRead, type ReadTool, type Target } from "../tool.ts";
import { OUTPUT_VIEW, type OutputPage } from "../view/output_view.ts";
import { replyWith } from "../view/reply.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { imageFile } from "./image_files.ts";
import { OFFSET, picking } from "./shared.ts";

const MOST_IMAGES = 6;
/** In base64 this stays below the 5 MB that model APIs take. */
const MOST_IMAGE_BYTES = 3 * 2 ** 20;

const TAIL: Optional<boolean | number> = { ...flag("Read from the end"), takesCount: true };

interface ReadOutputArguments extends Picking {
  readonly offset?: number;
  readonly tail?: boolean | number;
  readonly mime?: string;
  readonly first_image?: number;
  readonly save?: string;
}

export const readOutput: ReadTool<ReadOutputArguments, OutputPage> = defineRead({
  name: "read_output",
  description: "A cell's whole output, and its plots. tail: the end.",
  details: "A page has 8,000 characters. With tail, offset counts from the end, so next_offset leads backwards; a " +
    "number as tail gives so many last lines. Images come with the first page: at most 6, and 3 MiB in all. " +
    "One over 8,000 pixels a side, a damaged one and an SVG are described instead. With mime, the text is what the " +
    "outputs and attachments store under that type, as it is.",
  returns: "{text, length, next_offset?, mime_types?, images?, next_image?, saved?}, then image blocks",
  positionals: ["index"],
  example: "analysis.ipynb --select has:.fit --tail 5",
  args: {
    ...picking("index", "cell_id", "select"),
    offset: OFFSET,
    tail: TAIL,
    mime: optionalText("Read this stored type, such as text/html"),
    first_image: unlisted(countFrom(0, "Skip so many images")),
    save: cliOnly(optional(pathTo("written", "Write the images into this folder"))),
  },
  async run(workspace, args) {
    const { offset = 0, tail = false, first_image, mime } = args;
    const notebook = workspace.read(args.path).open();
    const index = workspace.picker(notebook).findOne(args);
    const cell = notebook.cells.at(index);
    const whole = mime === undefined ? outputText(cell) : textOfType(cell, mime);
    const types = offset === 0 ? mimeTypesOf(cell) : [];

    const stored = imagesOf(cell, mime);
    // An SVG that is asked for by its type comes as the text.
    const hasImages = (offset === 0 || first_image !== undefined) && mime !== "image/svg+xml";
    const { images, notes, next } = pickImages(workspace, hasImages ? stored : [], first_image ?? 0);
    const saved = await saveImages(workspace, args, index, stored);
    const data = { index, whole, offset, tail, mime, types, imageNotes: notes, nextImage: next, saved };
    return replyWith(OUTPUT_VIEW, data, { images });
  },
});

function pickImages(
  workspace: Workspace,
  stored: readonly StoredImage[],
  first: number,
): { images: Image[]; notes: string[]; next?: number } {
  const images: Image[] = [];
  const notes: string[] = [];
  const budget = workspace.most(MOST_IMAGE_BYTES);
  let used = 0;
  for (let at = first; at < stored.length; at++) {
    const { label, decode } = stored[at]!;
    const image = notes.length < workspace.most(MOST_IMAGES) ? decode() : undefined;
    const size = image?.bytes.length ?? 0;
    if (notes.length >= workspace.most(MOST_IMAGES) || (size <= budget && used + size > budget)) {
      const more = say`${stored.length - at} more: pass ${argument("first_image", at)}`;
      return { images, notes: [...notes, workspace.spell(more)], next: at };
    }
    const reason = !image
      ? "its data is no valid base64 image"
      : whyNotShown(image) ?? (size > budget ? `${formatSize(size)} is over the limit of 3 MiB` : undefined);
    if (reason) notes.push(workspace.spell(say`${label}: not shown, as ${reason}`));
    else if (image) {
      notes.push(`${label}: ${image.mimeType}, ${formatSize(size)}`);
      images.push(image);
      used += size;
    }
  }
  return { images, notes };
}

/** With `save`, saves every image from `first_image` on, also those that are not shown, and returns their paths. */
async function saveImages(
  workspace: Workspace,
  { path, save, first_image = 0 }: ReadOutputArguments & Target,
  index: number,
  stored: readonly StoredImage[],
): Promise<string[] | undefined> {
  if (save === undefined) return undefined;
  const files = stored.slice(first_image).flatMap((image, at) => imageFile(path, index, first_image + at, image) ?? []);
  if (files.length === 0) {
    workspace.warn(say`Nothing was saved: ${argument("save")} writes images, and there is none to write.`);
  }
  return await workspace.saveInto({ path: save }, files);
}
