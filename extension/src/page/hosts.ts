// A chat's own traffic. It is shown to the engine without delay, and only an approval, or a call
// that the page runs, waits for a verdict.

import routes from "../generated/routes.json";
import type { Payload } from "../shared/recognise.ts";
import { startsLikeJson } from "../shared/sample.ts";
import type { Bytes } from "../shared/splitter.ts";
import { encode } from "../shared/verdict.ts";
import { Connection } from "./connection.ts";
import { nativeFetch } from "./natives.ts";
import { BLOCKED, withBody, withText } from "./response.ts";

export interface Route {
  client: string;
  readsReplies: boolean;
  /** Whether this message, or any message to this address, must wait. */
  acts(text: string | null): boolean;
}

const ANY_URL = new RegExp(routes.flatMap(({ url }) => url ?? []).join("|"));
const ANY_BODY = new RegExp(routes.flatMap(({ body }) => body[0] ?? []).join("|"));
const ANY_MARK = new RegExp(routes.flatMap(({ body }) => body).join("|"));

/** Whether a request whose body starts like this may fit a route. */
export function hintsAtChat(written: string, start: string): boolean {
  return ANY_URL.test(`/${written}`) || ANY_MARK.test(start);
}

/** `written` is the address as the page gave it, which spares most requests from being resolved. */
export function findRoute(written: string, url: () => string, body = ""): Route | undefined {
  const mayFit = ANY_URL.test(written) || ANY_URL.test(`/${written}`);
  if (!mayFit && !(startsLikeJson(body) && ANY_BODY.test(body))) return undefined;
  const address = url();
  const fits = (pattern: string | null, text: string) =>
    pattern === null || new RegExp(pattern).test(text);
  const route = routes.find(
    (it) => fits(it.url, address) && it.body.every((mark) => fits(mark, body)),
  );
  const acts = (text: string | null) =>
    route?.acts != null && (text === null || fits(route.acts, text) || fits(route.acts, address));
  return route && { client: route.client, readsReplies: route.readsReplies, acts };
}

export class HostConnection extends Connection {
  readonly route: Route;

  constructor(url: string, route: Route) {
    super(url);
    this.route = route;
    this.describe({ client: route.client });
  }

  /** Shows a request's body to the engine. Says whether it must wait instead. */
  mustWait(body: Payload): boolean {
    // An approval may stand anywhere in a body that is too large to read.
    if (this.route.acts(typeof body === "string" ? body : body && "")) return true;
    if (body === null || (typeof body === "string" && body)) this.tell("hostSent", body);
    return false;
  }

  /** Sends `request`, whose body is `body`, as far as the engine allows. */
  async send(request: Request, body: Payload): Promise<Response> {
    const delivery = await this.judge("hostSent", body, request.signal, { waits: true });
    if (delivery.type !== "changed") return this.observe(await nativeFetch(request));
    if (delivery.text === null) throw new TypeError(BLOCKED);
    return this.observe(await nativeFetch(withText(request, delivery.text)));
  }

  /** The page gets each chunk at once, and the engine a copy. */
  observe(response: Response): Response {
    if (!this.route.readsReplies || response.status !== 200 || !response.body) return response;
    this.describeReply(response.headers.get("content-type"));
    const reader = response.body.getReader();
    return withBody(response, {
      pieces: this.#copied(reader),
      start() {},
      cancel: (reason) => reader.cancel(reason),
    });
  }

  describeReply(contentType: string | null): void {
    this.describe({ headers: { "content-type": contentType ?? "" } });
  }

  showChunk(chunk: Uint8Array | string): void {
    this.tell("hostChunk", typeof chunk === "string" ? encode(chunk) : chunk);
  }

  async *#copied(reader: ReadableStreamDefaultReader<Bytes>): AsyncGenerator<Bytes> {
    try {
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        this.showChunk(chunk.value);
        if (chunk.value.length > 0) yield chunk.value;
      }
    } finally {
      this.tell("hostEnd", "");
    }
  }
}
