import mcp from "../generated/mcp.json";
import type { Delivery } from "../generated/types.ts";
import { isMcp } from "../shared/recognise.ts";
import { bytesOf, isBlob, textOf, textOfBlob } from "./body.ts";
import { Connection } from "./connection.ts";
import { findRoute, HostConnection } from "./hosts.ts";
import { Inbox } from "./inbox.ts";
import { encode, listen } from "./natives.ts";
import { shadow, wrapConstructor, wrapMethod } from "./wrap.ts";

type Proceed = (args?: unknown[]) => unknown;

const guards = new WeakMap<WebSocket, SocketGuard>();

export function hookWebSocket(): void {
  wrapMethod(WebSocket.prototype, "send", (socket, args, proceed) => {
    if (args.length === 0 || !guards.get(socket)?.send(args[0], proceed)) proceed();
  });
  wrapMethod(WebSocket.prototype, "close", (socket, _args, proceed) => {
    const guard = guards.get(socket);
    if (guard) guard.close(proceed);
    else proceed();
  });
  wrapConstructor("WebSocket", (socket) => guards.set(socket, new SocketGuard(socket)));
}

/** Does nothing to a socket until it speaks MCP. From then on, each message waits its turn. */
class SocketGuard {
  readonly #socket: WebSocket;
  readonly #connection: Connection;
  readonly #host: HostConnection | undefined;
  readonly #inbox: Inbox;
  #spokeMcp = false;
  #tail: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
    this.#connection = new Connection(socket.url);
    const route = findRoute(socket.url, () => socket.url);
    this.#host = route && new HostConnection(socket.url, route);
    listen(socket, "close", () => this.#hangUp());
    this.#inbox = new Inbox(socket, this.#connection, () => this.#isMcp, this.#host);
  }

  get #isMcp(): boolean {
    return this.#spokeMcp || this.#socket.protocol === mcp.subprotocol;
  }

  /** Says whether the guard has taken charge of the message. */
  send(data: unknown, send: Proceed): boolean {
    const { readyState, CONNECTING, OPEN } = this.#socket;
    if (readyState !== OPEN) return readyState !== CONNECTING && this.#waiting > 0;
    const text = textOf(data);
    this.#spokeMcp ||= isMcp(text, "", () => false);
    if (!this.#isMcp) return this.#sendToHost(text, send);

    // The page may reuse its buffer as soon as this call returns.
    const copy = bytesOf(data)?.slice() ?? data;
    this.#enqueue(async () => {
      const message = isBlob(data) ? await textOfBlob(data) : text;
      if (!isMcp(message, "", () => true)) return send([copy]);
      const { verdict, held } = this.#connection.inquire("sent", message);
      const delivered = verdict.then((delivery) => this.#deliver(delivery, copy, send));
      // A held call steps out of line, or its own cancellation would queue behind it.
      return Promise.race([delivered, held]);
    });
    return true;
  }

  /** Messages that were sent before the close still leave, unless they are held. */
  close(close: Proceed): void {
    if (this.#waiting === 0) close();
    else {
      const unshadow = shadow(this.#socket, { readyState: WebSocket.CLOSING });
      this.#enqueue(async () => {
        unshadow();
        close();
      });
    }
    this.#inbox.close();
    this.#hangUp();
  }

  #hangUp(): void {
    this.#connection.close();
    this.#host?.close();
  }

  /** An approval steps out of line, so that the socket's heartbeats keep it open meanwhile. */
  #sendToHost(text: string, send: Proceed): boolean {
    if (!this.#host?.mustWait(text)) return false;
    void this.#host
      .judge("hostSent", text, undefined, { waits: true })
      .then((delivery) => this.#deliver(delivery, text, send));
    return true;
  }

  #deliver(delivery: Delivery, data: unknown, send: Proceed): void {
    if (delivery.type !== "changed") return void send([data]);
    const { text, replies, batch } = delivery;
    if (text !== null) send([typeof data === "string" ? text : encode(text)]);
    const messages = batch && replies.length > 0 ? [`[${replies.join()}]`] : replies;
    for (const message of messages) this.#inbox.inject(message);
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#waiting++;
    this.#tail = this.#tail
      .then(task)
      .catch(reportError)
      .finally(() => this.#waiting--);
  }
}
