// Keeps a socket's or event source's events from the page until they are judged, in their order.

import type { Delivery } from "../generated/types.ts";
import { hasType } from "./body.ts";
import type { Connection } from "./connection.ts";
import type { HostConnection } from "./hosts.ts";
import { dispatch, listen } from "./natives.ts";
import { judgeIncoming } from "./socket.ts";

export class Inbox {
  readonly #target: EventTarget;
  readonly #connection: Connection;

  #tail: Promise<void> = Promise.resolve();
  #waiting = 0;
  #closed = false;

  /** `hostOf` gives the chat whose socket this is, as far as its messages have shown. */
  constructor(
    target: EventTarget,
    connection: Connection,
    isMcp: (data: unknown) => boolean,
    hostOf?: (data: unknown) => HostConnection | undefined,
  ) {
    this.#target = target;
    this.#connection = connection;
    this.#intercept("message", (event) => {
      if (isMcp(event.data))
        return () => this.#judge(event, (text) => connection.judge("received", text));
      const host = hostOf?.(event.data);
      if (!host || typeof event.data !== "string") return undefined;
      if (!host.route.acts(event.data)) return void host.tell("hostMessage", event.data);
      // This waits out of line, so that the socket's heartbeats keep it open meanwhile.
      event.stopImmediatePropagation();
      const judged = this.#judge(event, (text) =>
        host.judge("hostMessage", text, undefined, { waits: true }),
      );
      return void judged.then((event) => this.#enqueue(async () => event));
    });
    for (const type of ["open", "error", "close"]) this.#intercept(type, () => undefined);
  }

  /** Delays each event of a type for the check that `pick` returns, and for earlier events. */
  #intercept(
    type: string,
    pick: (event: MessageEvent) => (() => Promise<Event>) | undefined,
  ): void {
    listen(this.#target, type, (event) => {
      // The events that this class hands on are the untrusted ones.
      if (!event.isTrusted) return;
      const check = pick(event as MessageEvent);
      if (!check && this.#waiting === 0) return;
      event.stopImmediatePropagation();
      this.#enqueue(check ?? (async () => event));
    });
  }

  /** Hands the page a message as if the server had sent it. */
  inject(data: string): void {
    const { origin } = new URL(this.#connection.url);
    this.#enqueue(async () => new MessageEvent("message", { data, origin }));
  }

  /** Browsers deliver no more messages once the page has closed its end. */
  close(): void {
    this.#closed = true;
  }

  #enqueue(next: () => Promise<Event>): void {
    this.#waiting++;
    this.#tail = this.#tail.then(async () => {
      const event = await next();
      this.#waiting--;
      if (!(this.#closed && hasType(event, "MessageEvent"))) dispatch(this.#target, copy(event));
    });
  }

  async #judge(
    event: MessageEvent,
    judge: (text: string | null) => Promise<Delivery>,
  ): Promise<Event> {
    const { origin, lastEventId } = event;
    const data = await judgeIncoming(event.data, judge);
    return data === event.data ? event : new MessageEvent("message", { data, origin, lastEventId });
  }
}

/** An event that was stopped stays stopped in Chromium, so the page gets its twin. */
function copy(event: Event): Event {
  if (hasType(event, "CloseEvent")) return new CloseEvent(event.type, event);
  if (!hasType(event, "MessageEvent")) return new Event(event.type);
  const { data, origin, lastEventId } = event as MessageEvent;
  return new MessageEvent(event.type, { data, origin, lastEventId });
}
