/** What a tool is: one record, from which the MCP listing, the CLI, the help, the reference and the library's types come. */
import {
  type Arguments,
  countFrom,
  flag,
  optionalText,
  pathTo,
  type Shape,
  type ShapeOf,
  unlisted,
  valuesIn,
} from "./schema.ts";
import type { Reply } from "./view/reply.ts";
import type { Workspace, WriteRequest } from "../workspace/workspace.ts";

export type Fields = Record<string, unknown>;

export type { Reply };

/** All of a tool but its arguments and its work. */
export interface Manual {
  readonly name: string;
  /** For a model's tool list, where every character counts. */
  readonly description: string;
  /** More for a person, in the help and the reference. */
  readonly details?: string;
  /** The reply's keys. */
  readonly returns: string;
  /** The arguments that the CLI takes without a flag, after the path. */
  readonly positionals?: readonly string[];
  /** A command line, after the command's name. */
  readonly example: string;
  /** Other names of arguments, and the names that they stand for. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** The same for the command line alone. They go before the arguments' own names. */
  readonly cliAliases?: Readonly<Record<string, string>>;
  /** Whether a call with these arguments, if it picks no cells, acts on them all. */
  readonly meansAllCells?: (args: Arguments) => boolean;
  /** "adds" writes without removing or replacing anything. */
  readonly effect: "reads" | "adds" | "changes";
  /** The most characters in a JSON reply to a model, if not the usual limit. */
  readonly replyLimit?: number;
  /** A command of the CLI alone, whose output is always text. */
  readonly isCommandOnly?: boolean;
  /** What runs in its place for `--format html`. It takes the same arguments, and writes a page. */
  readonly htmlPage?: AnyTool;
}

/** A tool that takes `Args` and whose JSON reply is `Result`. */
export interface Tool<Args, Result> extends Manual {
  readonly args: Shape;
  readonly run: (workspace: Workspace, args: Args) => Reply<Result> | Promise<Reply<Result>>;
}

export type AnyTool = Tool<never, object>;

/** What every tool takes. */
export interface Target {
  /** The notebook or, for some tools, a folder. */
  readonly path: string;
}

/** What every read takes. */
export interface ReadArguments extends Target {
  /** An older version to read: a rev of the history, or one of git's, such as `HEAD~2`. */
  readonly rev?: string;
}

/** What every tool that writes takes. */
export interface WriteArguments extends WriteRequest {
  /** The line of a dry run's diff to go on at. */
  readonly start?: number;
}

export type ReadTool<Own, Result> = Tool<Own & ReadArguments, Result>;
/** A read to which no `rev` is added. */
export type PlainReadTool<Own, Result> = Tool<Own & Target, Result>;
export type WriteTool<Own, Result> = Tool<Own & WriteArguments, Result>;

/** `args` are the tool's own, and may also redefine those that all have. */
export type ToolSpec<Own, Common, Result> = Manual & {
  readonly args: ShapeOf<Own> & Partial<ShapeOf<Common>>;
  readonly run: Tool<Own & Common, Result>["run"];
};

export const COMMON_ALIASES: Readonly<Record<string, string>> = { file_path: "path" };

const TARGET: ShapeOf<Target> = { path: pathTo("read", "The notebook's path") };

export const READ_ARGUMENTS: ShapeOf<ReadArguments> = {
  ...TARGET,
  rev: optionalText("Read an older version: a rev of the history, or git's HEAD~2, main or main..."),
};

export const WRITE_ARGUMENTS: ShapeOf<WriteArguments> = {
  path: pathTo("written", "The notebook's path"),
  expected_rev: { ...optionalText("Refuse the write unless the file has this rev"), isGuard: true },
  dry_run: flag("Return the diff and write nothing"),
  start: unlisted(countFrom(0, "Where to go on in a dry run's diff that was cut")),
};

/** The types come from the annotation of the constant that takes the result. */
export function defineRead<Own, Result>(
  spec: NoInfer<Omit<ToolSpec<Own, ReadArguments, Result>, "effect">>,
): ReadTool<Own, Result> {
  const run: typeof spec.run = async (workspace, args) => {
    if (args.rev === undefined) return await spec.run(workspace, args);
    for (const [value, schema] of valuesIn({ ...TARGET, ...spec.args }, args as Arguments)) {
      if (schema.path !== "read") continue;
      for (const path of [value].flat()) await workspace.versions.pin(String(path), args.rev);
    }
    return await spec.run(workspace, args);
  };
  return withCommon({ ...spec, run, effect: "reads" }, READ_ARGUMENTS);
}

export function definePlainRead<Own, Result>(
  spec: NoInfer<Omit<ToolSpec<Own, Target, Result>, "effect">>,
): PlainReadTool<Own, Result> {
  return withCommon({ ...spec, effect: "reads" }, TARGET);
}

export function defineWrite<Own, Result>(spec: NoInfer<ToolSpec<Own, WriteArguments, Result>>): WriteTool<Own, Result> {
  return withCommon(spec, WRITE_ARGUMENTS);
}

function withCommon<Spec extends Manual & { readonly args: object }>(
  spec: Spec,
  { path, ...rest }: Shape & ShapeOf<Target>,
): Spec & { args: Shape } {
  // The path stands first and the guards last, and the tool's own version of each wins.
  const args = { path, ...spec.args, ...rest, ...spec.args };
  return { ...spec, aliases: { ...COMMON_ALIASES, ...spec.aliases }, args };
}

/** A tool's name as the command line spells it. */
export function commandName(tool: string): string {
  return tool.replaceAll("_", "-");
}
