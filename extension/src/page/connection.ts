// One HTTP exchange, event stream or socket, under the name by which the engine knows it.

import mcp from "../generated/mcp.json";
import type { Delivery, Traffic, TrafficKind } from "../generated/types.ts";
import type { FromPage } from "../shared/page-messages.ts";
import type { Payload } from "../shared/recognise.ts";
import { FAILED, UNCHANGED } from "../shared/verdict.ts";
import { type Inquiry, inquire, post } from "./bridge.ts";
import { listen, withResolvers } from "./natives.ts";

/** Keeps names apart between the frames of a tab, and between page loads. */
const FRAME = crypto.getRandomValues(new Uint32Array(1)).join();
const streams = new Map<string, Connection>();
const BASE64_STEP = 3 * 4096;
let count = 0;
let lastId = 0;

export class Connection {
  readonly url: string;
  readonly #id = `${FRAME}.${++count}`;
  readonly #facts: Partial<Traffic> = {};
  readonly #closed = withResolvers<void>();
  #inject: ((message: string) => void) | undefined;

  constructor(url: string, headers?: Headers) {
    this.url = url;
    this.describe({
      target: headers?.get("x-target-url") ?? null,
      authorization: headers?.get("authorization") ?? null,
    });
  }

  /** Adds to what the engine is told with each piece of this connection's traffic. */
  describe(facts: Partial<Traffic>): void {
    Object.assign(this.#facts, facts);
  }

  /** Shows the engine some traffic, and waits for nothing. */
  tell(form: TrafficKind, payload: Payload, facts?: Partial<Traffic>): void {
    post(this.#message(form, payload, facts));
  }

  /** Hands a message to the client on the open stream that the engine has named. */
  static replyOn(id: string, message: string): void {
    const stream = streams.get(id);
    if (stream) stream.#inject?.(message);
  }

  /** Makes this a stream on which a legacy client can be given replies. */
  acceptReplies(inject: (message: string) => void): void {
    this.#inject = inject;
    streams.set(this.#id, this);
  }

  inquire(form: TrafficKind, payload: Payload, facts?: Partial<Traffic>): Inquiry {
    // Without a verdict a call must not leave, and text that has already arrived may be read.
    const fallback = form === "sent" || facts?.waits ? FAILED : UNCHANGED;
    const inquiry = inquire(this.#message(form, payload, facts), fallback);
    // A client that has hung up on the reply has given up on the call.
    void inquiry.held.then(async (fallback) => {
      const stream = fallback.type === "changed" ? fallback.replyOn : null;
      const carrier = stream === null ? this : streams.get(stream);
      if (carrier) await carrier.#closed.promise;
      inquiry.abandon();
    });
    return inquiry;
  }

  /** The verdict on some traffic. Rejects, as `fetch` would, once `signal` aborts. */
  async judge(
    form: TrafficKind,
    payload: Payload,
    signal?: AbortSignal,
    facts?: Partial<Traffic>,
  ): Promise<Delivery> {
    signal?.throwIfAborted();
    const { verdict, abandon } = this.inquire(form, payload, facts);
    if (signal) listen(signal, "abort", abandon);
    const delivery = await verdict;
    signal?.removeEventListener("abort", abandon, true);
    signal?.throwIfAborted();
    return delivery;
  }

  /** Drops whatever is held on this connection, now or later. */
  close(): void {
    streams.delete(this.#id);
    this.#closed.resolve();
  }

  /** The engine takes what is left out as empty. */
  #message(
    form: TrafficKind,
    payload: Payload,
    facts?: Partial<Traffic>,
  ): FromPage & { type: "inspect" } {
    const fitting = payload !== null && payload.length <= mcp.maxBytes ? payload : null;
    const isBase64 = fitting !== null && typeof fitting !== "string";
    const own = { form, isBase64, connection: this.#id, url: this.url };
    const traffic = { ...this.#facts, ...facts, ...own } as Traffic;
    return { type: "inspect", id: ++lastId, traffic, text: isBase64 ? base64(fitting) : fitting };
  }
}

function base64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_STEP) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_STEP)));
  }
  return text;
}
