import { copyOf, sampleOf, sizeOf } from "./body.ts";
import { findRoute, HostConnection } from "./hosts.ts";
import { Inbox } from "./inbox.ts";
import { listen, type Realm } from "./natives.ts";
import { McpSocket } from "./socket.ts";
import { type Proceed, shadow, wrapAccessor, wrapConstructor, wrapMethod } from "./wrap.ts";

const guards = new WeakMap<WebSocket, SocketGuard>();

export function hookWebSocket(realm: Realm): void {
  const { prototype } = realm.WebSocket;
  wrapMethod(prototype, "send", (socket, args, proceed) => {
    if (args.length === 0 || !guards.get(socket)?.send(args[0], proceed)) proceed();
  });
  wrapMethod(prototype, "close", (socket, _args, proceed) => {
    const guard = guards.get(socket);
    if (guard) guard.close(proceed);
    else proceed();
  });
  wrapAccessor(
    prototype,
    "bufferedAmount",
    "get",
    (socket, _args, proceed) => (proceed() as number) + (guards.get(socket)?.buffered ?? 0),
  );
  wrapConstructor(realm, "WebSocket", (socket) => guards.set(socket, new SocketGuard(socket)));
}

/** Keeps a socket's messages in their order while one of them waits. */
class SocketGuard {
  /** The bytes that wait their turn. */
  buffered = 0;
  readonly #socket: WebSocket;
  readonly #mcp: McpSocket;
  readonly #host: HostConnection | undefined;
  readonly #inbox: Inbox;
  #tail: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
    this.#mcp = new McpSocket(
      socket.url,
      () => socket.protocol,
      (message) => this.#inbox.inject(message),
    );
    const route = findRoute(socket.url, () => socket.url);
    this.#host = route && new HostConnection(socket.url, route);
    listen(socket, "close", () => this.#hangUp());
    this.#inbox = new Inbox(socket, this.#mcp, this.#mcp.isMcp, this.#host);
  }

  /** Says whether the guard has taken charge of the message. */
  send(data: unknown, proceed: Proceed): boolean {
    const { readyState, CONNECTING, OPEN } = this.#socket;
    if (readyState !== OPEN) return readyState !== CONNECTING && this.#waiting > 0;
    const send = (data: unknown) => proceed([data]);
    if (this.#waiting === 0 && !this.#mcp.concerns(data)) return this.#holdsForHost(data, send);

    const [copy, size] = [copyOf(data), sizeOf(data)];
    this.buffered += size;
    this.#enqueue(async () => {
      await this.#mcp.carry(copy, (data) => this.#holdsForHost(data, send) || send(data));
      this.buffered -= size;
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
    this.#mcp.close();
    this.#host?.close();
  }

  /** An approval steps out of line, so that the socket's heartbeats keep it open meanwhile. */
  #holdsForHost(data: unknown, send: (data: unknown) => unknown): boolean {
    if (!this.#host || this.#mcp.isMcp()) return false;
    const sample = sampleOf(data, () => true);
    const text = sample?.isWhole && !sample.isBinary ? sample.text : "";
    if (!this.#host.mustWait(text)) return false;
    void this.#host
      .judge("hostSent", text, undefined, { waits: true })
      .then((delivery) => this.#mcp.deliver(delivery, text, send));
    return true;
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#waiting++;
    this.#tail = this.#tail
      .then(task)
      .catch(reportError)
      .finally(() => this.#waiting--);
  }
}
