/** What a client that can show views (MCP Apps) gets on top of the tools. Other clients see none of it. */
import { asRefusal } from "../base/error.ts";
import { toolDialect } from "../base/words.ts";
import { chatView } from "../review/chat_view.ts";
import { isPlainObject } from "../tools/arguments.ts";
import { diffNotebook, reviewInChat } from "../tools/catalog/compare.ts";
import type { ProgressListener, Runner } from "../tools/runner.ts";
import { type Listing, listingOf } from "../tools/table.ts";
import { SERVER_NAME, VERSION } from "../tools/version.ts";
import type { Result } from "../tools/view/result.ts";
import { failureOf, MODEL_MEDIUM } from "./content.ts";
import { INVALID_PARAMS, METHOD_NOT_FOUND, RESOURCE_NOT_FOUND } from "./messages.ts";

const EXTENSION = "io.modelcontextprotocol/ui";
const REV_KEY = "nb-edit/rev";

const RESOURCE = { uri: "ui://nb-edit/review.html", name: "Notebook review", mimeType: "text/html;profile=mcp-app" };

type JsonObject = Record<string, unknown>;

export class ReviewView {
  constructor(
    private readonly runner: Runner,
    private readonly clientCapabilities: () => { extensions?: JsonObject } | undefined,
  ) {}

  get #isShown(): boolean {
    const offer = this.clientCapabilities()?.extensions?.[EXTENSION];
    return isPlainObject(offer) && Array.isArray(offer.mimeTypes) && offer.mimeTypes.includes(RESOURCE.mimeType);
  }

  /** The answer to `initialize` gets the capabilities that the view needs. Any other message stays as it is. */
  announcedIn(message: JsonObject): JsonObject {
    const { result } = message;
    if (!isPlainObject(result) || !isPlainObject(result.capabilities) || !this.#isShown) return message;
    const capabilities = { ...result.capabilities, resources: {}, extensions: { [EXTENSION]: {} } };
    return { ...message, result: { ...result, capabilities } };
  }

  /** The diff gets its view, and the view gets a tool that the model is not told of. */
  addedTo(listings: readonly Listing[]): (Listing & { _meta?: JsonObject })[] {
    return listings.flatMap((listing) => {
      if (listing.name !== diffNotebook.name || !this.#isShown) return listing;
      return [
        { ...listing, _meta: { ui: { resourceUri: RESOURCE.uri } } },
        { ...listingOf(reviewInChat), _meta: { ui: { visibility: ["app"] } } },
      ];
    });
  }

  /** Answers a request for which the server has no handler. */
  answer(method: string, uri: unknown): { result: JsonObject } | { code: number; message: string } {
    switch (this.#isShown && method) {
      case "resources/list":
        return { result: { resources: [RESOURCE] } };
      case "resources/templates/list":
        return { result: { resourceTemplates: [] } };
      case "resources/read": {
        if (typeof uri !== "string") return { code: INVALID_PARAMS, message: "Invalid params: uri must be a string." };
        if (uri !== RESOURCE.uri) return { code: RESOURCE_NOT_FOUND, message: `The one resource is ${RESOURCE.uri}.` };
        const text = chatView({ tool: reviewInChat.name, revKey: REV_KEY, name: SERVER_NAME, version: VERSION });
        const page = { uri, mimeType: RESOURCE.mimeType, text, _meta: { ui: { prefersBorder: true } } };
        return { result: { contents: [page] } };
      }
      default:
        return { code: METHOD_NOT_FOUND, message: "Method not found" };
    }
  }

  isListing(method: string): boolean {
    return (method === "resources/list" || method === "resources/templates/list") && this.#isShown;
  }

  isOwnTool(name: string): boolean {
    return name === reviewInChat.name && this.#isShown;
  }

  /** The reply goes to the view alone, so a model's limits do not hold for it. */
  async callOwnTool(given: unknown, listener: ProgressListener): Promise<JsonObject> {
    try {
      const { content } = await this.runner.call(reviewInChat, given, { isBounded: false, ...listener });
      return { content: [], structuredContent: content };
    } catch (error) {
      return failureOf(asRefusal(error), toolDialect, MODEL_MEDIUM);
    }
  }

  /** What a tool's reply tells the view, and not the model. */
  metaOf({ revForView }: Result): { _meta?: JsonObject } {
    return revForView !== undefined && this.#isShown ? { _meta: { [REV_KEY]: revForView } } : {};
  }
}
