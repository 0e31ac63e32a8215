import { NbEditError } from "../../base/error.ts";
import type { Image } from "../../notebook/outputs/images.ts";
import { isFolder, Reach } from "../../store/paths.ts";
import { parseArguments } from "../arguments.ts";
import type { Fields, Reply, Tool } from "../tool.ts";
import { type Arguments, cutToBytes, type Medium, Page } from "../view/page.ts";
import { NotebookCache } from "./cache.ts";
import { type Caller, toNbEditError } from "./reading.ts";
import { FileWorkspace, type WritePolicy } from "./writing.ts";

export interface Settings extends WritePolicy {
  readonly roots: readonly string[];
}

export interface Request extends Caller {
  /** Set to get text in place of JSON. */
  readonly medium?: Medium;
  /** A call that is cancelled while it waits for its turn is not run. */
  readonly signal?: AbortSignal;
}

export interface Result {
  /** Text if the request had a medium, else JSON data. */
  readonly content: string | Fields | readonly object[];
  /** Those that the content could not hold, because it is a list. */
  readonly warnings: readonly string[];
  readonly images: readonly Image[];
  readonly isNegative: boolean;
}

/** Runs any tool for any front end. Calls on one notebook run in the order in which they were made. */
export class Runner {
  readonly #reach: Reach;
  readonly #cache = new NotebookCache();
  /** For each real path, the last call that is waiting or running. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(readonly settings: Settings) {
    try {
      this.#reach = new Reach(settings.roots);
    } catch (error) {
      throw toNbEditError(error);
    }
  }

  allows(tool: Tool): boolean {
    return tool.effect === "reads" || !this.settings.readOnly;
  }

  /** Rejects with an {@link NbEditError} and nothing else. */
  async call(tool: Tool, given: unknown, request: Request): Promise<Result> {
    try {
      if (!this.allows(tool)) {
        throw new NbEditError("read_only", `${tool.name} writes, and nb-edit was started with --read-only. Only read.`);
      }
      const args = parseArguments(tool, tool.args, given, request.readStdin ? [] : tool.cliArguments);
      return await this.#inTurn(args, () => this.#run(tool, args, request));
    } catch (error) {
      throw toNbEditError(error);
    }
  }

  #inTurn<T>(args: Arguments, work: () => Promise<T>): Promise<T> {
    const path = args.path === "-" ? "-" : this.#reach.resolve(args.path as string);
    const readsOthers = args.other !== undefined || (this.#queues.size > 0 && isFolder(path));
    const result = Promise.all(readsOthers ? this.#queues.values() : [this.#queues.get(path)]).then(work);
    const leave = (): void => void (this.#queues.get(path) === turn && this.#queues.delete(path));
    const turn = result.then(leave, leave);
    this.#queues.set(path, turn);
    return result;
  }

  async #run(tool: Tool, args: Arguments, request: Request): Promise<Result> {
    request.signal?.throwIfAborted();
    const workspace = new FileWorkspace(this.#reach, request, this.#cache, this.settings);
    {
      const reply = await tool.run(workspace, args);
      const page = request.medium && new Page(request.medium, tool.name, tool.effect === "reads" ? args : {});
      const shown = page ? asText(reply, page, workspace.warnings) : asJson(reply, workspace.warnings);
      return { ...shown, images: reply.images ?? [], isNegative: reply.isNegative ?? false };
    }
  }
}

function asText(reply: Reply, page: Page, warnings: readonly string[]): Pick<Result, "content" | "warnings"> {
  for (const warning of warnings) page.add(cutToBytes(`Warning: ${warning}`, 800), "bad");
  reply.text(page);
  return { content: page.toString(), warnings: [] };
}

function asJson(reply: Reply, warnings: readonly string[]): Pick<Result, "content" | "warnings"> {
  const data = reply.json();
  if (Array.isArray(data) || warnings.length === 0) return { content: data, warnings };
  return { content: { ...data, warnings }, warnings: [] };
}
