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
      const events = answer(body).map((event) => `data: ${JSON.stringify(event)}\n\n`);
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
