// A chat's own traffic. It is shown to the engine without delay, and only an approval, or a call
// that the page runs, waits for a verdict.

import mcp from "../generated/mcp.json";
import routes from "../generated/routes.json";
import signs from "../generated/signs.json";
import type { Bulletin } from "../shared/page-messages.ts";
import { isEventStream, type Payload } from "../shared/recognise.ts";
import { startsLikeJson } from "../shared/sample.ts";
import type { Bytes } from "../shared/splitter.ts";
import { decode } from "../shared/verdict.ts";
import { Connection } from "./connection.ts";
import { attempt, nativeFetch } from "./natives.ts";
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
const FRAMES = signs.map(({ client, frame }) => [client, new RegExp(frame ?? "[]")] as const);
/** How far into a socket's message, and into a stream, a sign is looked for. */
const MESSAGE_START = 256;
const STREAM_START = 16 * 1024;

const EXACT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

let withdrawsTools = false;

export function heed(bulletin: Bulletin): void {
  if (bulletin.type === "withdrawTools") withdrawsTools = bulletin.on;
}

/** Whether a request whose body starts like this may fit a route. */
export function hintsAtChat(written: string, start: string): boolean {
  return ANY_URL.test(`/${written}`) || ANY_MARK.test(start);
}

/** `written` is the address as the page gave it, which spares most requests from being resolved. */
export function findRoute(written: string, url: () => string, body = ""): Route | undefined {
  const mayFit = ANY_URL.test(written) || ANY_URL.test(`/${written}`);
  if (!mayFit && !(startsLikeJson(body) && ANY_BODY.test(body))) return undefined;
  const address = url();
  const route = routes.find(
    (it) => fits(it.url, address) && it.body.every((mark) => fits(mark, body)),
  );
  return route && routeAt(address, route.client);
}

function fits(pattern: string | null, text: string): boolean {
  return pattern === null || new RegExp(pattern).test(text);
}

function routeAt(address: string, client: string): Route {
  const { acts = null, readsReplies = true } = routes.find((it) => it.client === client) ?? {};
  return {
    client,
    readsReplies,
    acts: (text) => acts !== null && (text === null || fits(acts, text) || fits(acts, address)),
  };
}

function connectionTo(url: string, client?: string): HostConnection | undefined {
  return client ? new HostConnection(url, routeAt(url, client)) : undefined;
}

function clientOf(frames: string): string | undefined {
  return FRAMES.find(([, sign]) => sign.test(frames))?.[0];
}

/** The chat that a socket at an unknown address belongs to, if this message gives it away. */
export function hostOfSocket(url: string, message: unknown): HostConnection | undefined {
  if (typeof message !== "string") return undefined;
  return connectionTo(url, clientOf(message.slice(0, MESSAGE_START)));
}

/**
 * Observes a response to a request that fitted no route, once its header or its start is a chat's.
 * The engine then gets that request's `body` too.
 */
export function observeIfChat(response: Response, body = ""): Response {
  const { url, headers } = response;
  const connect = (client?: string) => {
    const host = connectionTo(url, client);
    if (body) host?.tell("hostSent", body);
    return host;
  };
  const named = signs.find(({ header }) => header && headers.has(header));
  if (named) return connect(named.client)?.observe(response) ?? response;
  if (!isEventStream(headers.get("content-type"))) return response;

  let host: HostConnection | undefined;
  let start = "";
  const early: Uint8Array[] = [];
  const look = (chunk: Uint8Array) => {
    if (host || start.length > STREAM_START) return host?.showChunk(chunk);
    // The page may take the chunk's buffer for its own.
    early.push(chunk.slice());
    start += decode(chunk);
    host = connect(clientOf(start));
    host?.describeReply("text/event-stream");
    if (host) for (const it of early.splice(0)) host.showChunk(it);
  };
  return copied(response, look, () => host?.tell("hostEnd", ""));
}

/** The page gets each chunk at once, and `show` just before. */
function copied(response: Response, show: (chunk: Bytes) => void, end: () => void): Response {
  if (response.status !== 200 || !response.body) return response;
  const reader = response.body.getReader();
  async function* pieces(): AsyncGenerator<Bytes> {
    try {
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        show(chunk.value);
        if (chunk.value.length > 0) yield chunk.value;
      }
    } finally {
      end();
    }
  }
  return withBody(response, { pieces: pieces(), start() {}, cancel: (why) => reader.cancel(why) });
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
    const isForModel = this.route.client === "model" && typeof body === "string";
    if (withdrawsTools && isForModel && body.length < mcp.maxBytes / 3) return true;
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

  observe(response: Response): Response {
    if (!this.route.readsReplies) return response;
    this.describeReply(response.headers.get("content-type"));
    return copied(
      response,
      (chunk) => this.showChunk(chunk),
      () => this.tell("hostEnd", ""),
    );
  }

  describeReply(contentType: string | null): void {
    this.describe({ headers: { "content-type": contentType ?? "" } });
  }

  showChunk(chunk: Uint8Array | string): void {
    // Bytes cross as base64, so only a chunk that is binary or ends inside a letter stays bytes.
    this.tell(
      "hostChunk",
      typeof chunk === "string" ? chunk : (attempt(() => EXACT.decode(chunk)) ?? chunk),
    );
  }
}
