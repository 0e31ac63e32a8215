import type { Settings } from "./runner.ts";
import type { AnyTool } from "./tool.ts";

export type ReplyFormat = "json" | "text";

/** What the global flags say. A member is `undefined` where the front end has its own default. */
export interface Options extends Settings {
  readonly format: ReplyFormat | undefined;
  /** The most bytes in a text reply. */
  readonly pageSize: number | undefined;
  /** What `tools/list` shows. */
  readonly tools: readonly AnyTool[];
}
