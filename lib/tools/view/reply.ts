/** A tool finds its data once. A view renders that as JSON or as text, and only the form that was asked for. */
import type { Image } from "../../notebook/outputs/images.ts";
import type { Audience, Page } from "./page.ts";

/** Neither function sees a file or the workspace, so the two forms cannot tell of different facts. */
export interface View<Data, Json> {
  readonly json: (data: Data, audience: Audience) => Json;
  readonly text: (data: Data, page: Page) => void;
}

/** What goes out beside either form. */
export interface ReplyExtras {
  readonly images?: readonly Image[];
  /** A file for standard output, in place of the JSON or the text. For the command line alone. */
  readonly bytes?: Uint8Array;
  /** The call worked and its verdict is bad, which the CLI tells by its exit code. */
  readonly isNegative?: boolean;
  /** The rev with which a view in a chat gets this same diff, also after later edits. */
  readonly revForView?: string;
}

/** A tool's data, joined to its view by {@link replyWith}. */
export interface Reply<Json> extends ReplyExtras {
  readonly json: (audience: Audience) => Json;
  readonly text: (page: Page) => void;
}

export function replyWith<Data, Json>(view: View<Data, Json>, data: Data, extras: ReplyExtras = {}): Reply<Json> {
  return { ...extras, json: (audience) => view.json(data, audience), text: (page) => view.text(data, page) };
}

/** The view of data that is its own JSON. */
export function plainView<Data>(text: View<Data, Data>["text"]): View<Data, Data> {
  return { json: (data) => data, text };
}
