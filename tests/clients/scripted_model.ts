// deno-lint-ignore-file no-explicit-any
/** A stand-in for a model's API on loopback. It gives the next answer of a script to each request, and keeps them. */

/** From a request's body to the events of the streamed answer. */
export type Answer = (request: any) => object[];

export class ScriptedModel {
  readonly requests: any[] = [];
  readonly #server;

  /** Requests to other paths than `endpoint` get a 404. The last answer is repeated. */
  constructor(endpoint: RegExp, script: Answer[]) {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
      if (!endpoint.test(new URL(request.url).pathname)) return new Response(null, { status: 404 });
      const body = await request.json();
      const answer = script[this.requests.length] ?? script.at(-1)!;
      this.requests.push(body);
      const events = answer(body).map((event: any) =>
        `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
      );
      return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
    });
  }

  get url(): string {
    return `http://127.0.0.1:${this.#server.addr.port}`;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }
}

/** One part of an answer in Gemini's `streamGenerateContent`. */
export function geminiAnswer(part: object): Answer {
  return () => [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

/** One output item in OpenAI's Responses API. */
export function responsesAnswer(item: object): Answer {
  return () => [
    { type: "response.created", response: { id: "response" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "response" } },
  ];
}

/** One content block in Anthropic's Messages API: a call of the tool, or without one a text. */
export function messagesAnswer(call?: { name: string; input: object }): Answer {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
      { type: "tool_use", id: `call_${call.name}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
  return ({ model }) => [
    {
      type: "message_start",
      message: { id: crypto.randomUUID(), type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}
