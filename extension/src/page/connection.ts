// One HTTP exchange, event stream or socket, under the name by which the engine knows it.

import type { Delivery, Traffic, TrafficKind } from "../generated/types.ts";
import { type Inquiry, inquire, tell } from "./bridge.ts";
import { listen } from "./natives.ts";

/** Keeps names apart between the frames of a tab, and between page loads. */
const FRAME = crypto.getRandomValues(new Uint32Array(1)).join();
const streams = new Map<string, Connection>();
let count = 0;

export class Connection {
  readonly url: string;
  readonly #id = `${FRAME}.${++count}`;
  readonly #facts: Partial<Traffic> = {};
  readonly #closed = Promise.withResolvers<void>();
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

  tell(form: TrafficKind, text: string | null, facts?: Partial<Traffic>): void {
    tell(this.#traffic(form, facts), text);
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

  inquire(form: TrafficKind, text: string | null, facts?: Partial<Traffic>): Inquiry {
    const inquiry = inquire(this.#traffic(form, facts), text);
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
    text: string,
    signal?: AbortSignal,
    facts?: Partial<Traffic>,
  ): Promise<Delivery> {
    signal?.throwIfAborted();
    const { verdict, abandon } = this.inquire(form, text, facts);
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
  #traffic(form: TrafficKind, facts?: Partial<Traffic>): Traffic {
    return { ...this.#facts, ...facts, form, connection: this.#id, url: this.url } as Traffic;
  }
}
