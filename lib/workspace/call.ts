/** What the parts of the workspace know about one call. */
import type { Dialect, Words } from "../base/words.ts";
import type { Config } from "../formats/jupytext/config.ts";
import type { Analyzer } from "../notebook/flow/analyzer.ts";
import type { Reach } from "../store/paths.ts";
import type { Cache } from "./cache.ts";
import type { Progress, ProgressListener } from "./progress.ts";

/** What the global flags say about files. */
export interface Settings {
  readonly roots: readonly string[];
  readonly readOnly: boolean;
  /** Whether writes leave a `.bak`. By default they do, except where that would leak. */
  readonly backup?: boolean | undefined;
  readonly history: boolean;
  /** Whether writes and outlines tell what the Python means. Default: true. */
  readonly analysis?: boolean;
  /** Without roots, a server reaches other files than notebooks only below its working folder. */
  readonly isServer?: boolean;
}

/** What differs from one caller to another. */
export interface Caller extends ProgressListener {
  /** Whether replies go to a model, and so must stay small. */
  readonly isBounded: boolean;
  /** Set on the command line, where the path `-` means standard input. */
  readonly readStdin?: () => Uint8Array;
  /** The default is the names of the table. */
  readonly dialect?: Dialect;
}

/** What looking for a jupytext config has found. */
export type ConfigSearch = (Config & { readonly path: string }) | { readonly warning: Words } | undefined;

export interface Call {
  readonly toolName: string;
  readonly caller: Caller;
  readonly progress: Progress;
  readonly settings: Settings;
  readonly reach: Reach;
  readonly cache: Cache;
  readonly analyzer: Analyzer;
  /** The jupytext config that applies in each folder that the call has been to. */
  readonly configs: Map<string, ConfigSearch>;
  /** The names of the backups and last good copies in each folder that a removal has listed. */
  readonly copies: Map<string, readonly string[]>;
  readonly isForText: boolean;
}
