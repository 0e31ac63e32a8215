import { badArgument, NbEditError, toNbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { Analyzer } from "../notebook/flow/analyzer.ts";
import { isSystemError } from "../store/files.ts";
import { explain } from "../store/system_errors.ts";
import { checkNotCancelled, finishKilledWrite } from "../store/lock.ts";
import { isFolder, isNotebookName, Reach } from "../store/paths.ts";
import { parseArguments } from "./arguments.ts";
import { type Arguments, valuesIn } from "./schema.ts";
import type { AnyTool, Reply } from "./tool.ts";
import { REPLY_LIMIT } from "./view/limits.ts";
import { type Medium, Page } from "./view/page.ts";
import { asJson, asText, type Result } from "./view/result.ts";
import { NotebookCache } from "../workspace/cache.ts";
import type { Caller, Settings } from "../workspace/call.ts";
import { checkPairAfterRead } from "../workspace/pairs/questions.ts";
import { Progress, type ProgressListener } from "../workspace/progress.ts";
import { type Claim, Turns } from "./turns.ts";
import { warmUp } from "./warm_up.ts";
import { FileWorkspace } from "../workspace/file_workspace.ts";

export type { ProgressListener, Settings };

const SLICE_MS = 3;

export interface Request extends Caller {
  /** Set to get text in place of JSON. */
  readonly medium?: Medium;
}

/** Runs any tool for any front end. It owns all that lasts from one call to the next. */
export class Runner {
  readonly #reach: Reach;
  readonly #cache = new NotebookCache();
  readonly #analyzer = new Analyzer();
  readonly #turns = new Turns();

  constructor(readonly settings: Settings) {
    this.#reach = new Reach(settings.roots, settings.isServer);
  }

  allows(tool: AnyTool): boolean {
    return tool.effect === "reads" || !this.settings.readOnly;
  }

  /** A server calls this while it has nothing to do yet. */
  warmUp(): Promise<void> {
    return warmUp(this.#analyzer, this.settings.analysis ?? true);
  }

  /** Does a little of what the next call may need, unless a call is running. Returns whether more is left. */
  workAhead(): boolean {
    if (this.#turns.isIdle) this.#cache.settle();
    const until = performance.now() + SLICE_MS;
    while (this.#turns.isIdle && this.#analyzer.readAhead()) if (performance.now() > until) return true;
    return false;
  }

  /** Rejects with an {@link NbEditError} and nothing else. */
  async call(tool: AnyTool, given: unknown, request: Request): Promise<Result> {
    try {
      if (!this.allows(tool)) {
        throw new NbEditError(
          "read_only",
          say`${toolCall(tool.name)} writes, and nb-edit was started with --read-only.`,
          {
            remedy: "Only read.",
          },
        );
      }
      const args = parseArguments(tool, tool.args, given, { isCli: request.readStdin !== undefined });
      if (this.#turns.isIdle) this.#cache.settle();
      const claims = this.#claimsOf(tool, args, request);
      return await this.#turns.take(claims, async () => {
        if (!this.settings.readOnly) {
          for (const { path, kind } of claims) if (kind === "notebook") await finishKilledWrite(path);
        }
        return await this.#run(tool, args, request);
      });
    } catch (error) {
      throw isSystemError(error) ? explain(error, "use the disk") : toNbEditError(error);
    }
  }

  /** Refuses a path outside the roots, before anything is done. */
  #claimsOf(tool: AnyTool, args: Arguments, request: Request): Claim[] {
    const claims = new Map<string, Claim>();
    for (const [value, { path: access }] of valuesIn(tool.args, args)) {
      for (const given of access ? [value].flat() : []) {
        const key = `${access} ${given}`;
        if (typeof given !== "string" || given === "" || claims.has(key) || (given === "-" && request.readStdin)) {
          continue;
        }
        const writes = access === "written";
        if (writes && this.settings.readOnly) {
          throw new NbEditError("read_only", `--read-only forbids writing to ${given}.`, { remedy: "Only read." });
        }
        const path = this.#reach.resolve(given);
        claims.set(key, {
          path,
          writes,
          kind: isFolder(path) ? "folder" : isNotebookName(path) ? "notebook" : "other",
        });
        // Whether it is a glob is settled only in its turn, since an earlier call may make a file of this very name.
        const { real, glob } = this.#reach.scopeOf(given);
        if (glob) claims.set(`${key} as a glob`, { path: real, writes, kind: "folder" });
      }
    }
    return [...claims.values()];
  }

  async #run(tool: AnyTool, args: Arguments, request: Request): Promise<Result> {
    const call = {
      toolName: tool.name,
      caller: request,
      progress: new Progress(request),
      settings: this.settings,
      reach: this.#reach,
      cache: this.#cache,
      analyzer: this.#analyzer,
      configs: new Map(),
      copies: new Map(),
      isForText: request.medium !== undefined,
    };
    checkNotCancelled(request.signal);
    const isRepeatable = tool.effect === "reads" || args.dry_run === true;
    if (!isRepeatable && args.start) {
      throw badArgument(say`${argument("start")} continues a dry run's diff.`, "Leave it out to make the write.");
    }
    const workspace = new FileWorkspace(call);
    const needsParser = valuesIn(tool.args, args).some(([value, { readsCode }]) =>
      readsCode === true || readsCode?.(value)
    );
    if (needsParser) await this.#analyzer.load();
    // Git runs the commands that are no tools, and must get the same text whatever lies beside the file.
    const checksPair = tool.args.path?.path === "read" && !tool.isCommandOnly;
    // Nothing that can fail may follow a write.
    if (checksPair && tool.effect !== "reads") await checkPairAfterRead(workspace, String(args.path));
    // The arguments were parsed with this tool's own shape.
    const run = async (): Promise<Reply<object>> => await tool.run(workspace, args as never);
    const reply = await run().finally(() => workspace.locks.release());
    if (checksPair && tool.effect === "reads") await checkPairAfterRead(workspace, String(args.path));
    const warnings = workspace.warnings.map((words) => workspace.spell(words));
    if (reply.bytes) return { content: reply.bytes, warnings, images: [], isNegative: false };
    if (request.medium) {
      return asText(reply, warnings, new Page(request.medium, workspace, tool.name, isRepeatable ? args : {}));
    }
    return asJson(reply, warnings, workspace, tool.replyLimit ?? REPLY_LIMIT);
  }
}
