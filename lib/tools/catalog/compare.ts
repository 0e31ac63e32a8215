/** Comparing notebooks: by cell, or as a page for people. */
import { atMostOneOf } from "../../base/choice.ts";
import { encode } from "../../json/bytes.ts";
import { ASPECTS } from "../../notebook/compare/diff.ts";
import type { Review, ReviewRequest } from "../../notebook/compare/review.ts";
import { documentOf, type PageRoom, reviewBody } from "../../review/page.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { choice, list, optional, optionalText, pathTo, type ShapeOf, unlisted } from "../schema.ts";
import { definePlainRead, type PlainReadTool } from "../tool.ts";
import { diffReply, type DiffResult } from "../view/diff_reply.ts";
import { plainView, replyWith } from "../view/reply.ts";
import { START } from "./shared.ts";

const PAGE_ROOM: PageRoom = { changed: 100_000_000, unchanged: 20_000_000 };
/** A chat passes the page through several programs, as one message. */
const CHAT_ROOM: PageRoom = { changed: 4_000_000, unchanged: 500_000 };

interface DiffArguments extends Omit<ReviewRequest, "path"> {
  readonly start?: number;
}

const DIFF_ARGUMENTS: ShapeOf<DiffArguments> = {
  other: optional(pathTo("read", "The older notebook")),
  rev: optionalText("An older version: a rev of the history, or git's HEAD~2, main, main... or A..B"),
  ignore: optional(list(choice(ASPECTS, "A kind of change"), "What to leave out: outputs, counts or metadata")),
  start: unlisted(START),
};

const HTML_VIEW = plainView<{ html: string }>(({ html }, page) => page.add(html));

const reviewPage: PlainReadTool<DiffArguments, { html: string }> = definePlainRead({
  name: "diff_notebook",
  description: "The changes as a page that stands alone.",
  returns: "HTML",
  positionals: ["other"],
  example: "analysis.ipynb --rev main --format html",
  args: DIFF_ARGUMENTS,
  async run(workspace, args) {
    const html = documentOf(`Changes in ${args.path}`, await reviewBody(await reviewOf(workspace, args), PAGE_ROOM));
    return replyWith(HTML_VIEW, { html }, { bytes: encode(html) });
  },
});

/** Only the view in a chat calls it, so plots reach the view and not the model. */
export const reviewInChat: PlainReadTool<DiffArguments, { html: string }> = definePlainRead({
  name: "review_view",
  description: "The HTML that the view of diff_notebook shows.",
  returns: "{html}",
  example: "analysis.ipynb --rev main",
  args: DIFF_ARGUMENTS,
  run: async (workspace, args) =>
    replyWith(HTML_VIEW, { html: await reviewBody(await reviewOf(workspace, args), CHAT_ROOM) }),
});

export const diffNotebook: PlainReadTool<DiffArguments, DiffResult> = definePlainRead({
  name: "diff_notebook",
  description: "Changed cells and results of a notebook or folder since other or rev (default: last write).",
  details: "Cells are matched by content, with ids as a hint. kind is added, removed, moved, source, type, metadata, " +
    "outputs, attachments, other, notebook_metadata or format. The noise of a rerun is marked incidental, and the " +
    "text folds it. A folder is compared with HEAD by default. On the CLI, - reads one side from stdin, and " +
    "--format html prints a page for people.",
  returns:
    "{from, to, notebooks?, skipped?, changes: [{path?, kind, index?, id?, old_index?, type?, summary?, diff?, " +
    "incidental?, output?, images?, show_old?, show_new?}]}",
  positionals: ["other"],
  example: "analysis.ipynb --rev main",
  args: DIFF_ARGUMENTS,
  htmlPage: reviewPage,
  run: async (workspace, args) => diffReply(await reviewOf(workspace, args), args.start ?? 0),
});

function reviewOf(workspace: Workspace, request: ReviewRequest): Promise<Review> {
  atMostOneOf(request, ["other", "rev"]);
  return workspace.versions.review(request);
}
