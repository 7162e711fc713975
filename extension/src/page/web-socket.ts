import { copyOf, sampleOf, sizeOf } from "./body.ts";
import { findRoute, HostConnection, hostOfSocket } from "./hosts.ts";
import { Inbox } from "./inbox.ts";
import { listen, type Realm } from "./natives.ts";
import { McpSocket } from "./socket.ts";
import { type Proceed, shadow, wrapAccessor, wrapConstructor, wrapMethod } from "./wrap.ts";

const MAX_HEARTBEAT = 32;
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
  #host: HostConnection | undefined;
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
    this.#inbox = new Inbox(socket, this.#mcp, this.#mcp.isMcp, (data) => this.#hostOf(data));
  }

  /** Says whether the guard has taken charge of the message. */
  send(data: unknown, proceed: Proceed): boolean {
    const { readyState, CONNECTING, OPEN } = this.#socket;
    if (readyState !== OPEN) return readyState !== CONNECTING && this.#waiting > 0;
    const send = (data: unknown) => proceed([data]);
    const mayPass = this.#waiting === 0 || this.#isHeartbeat(data);
    if (mayPass && !this.#mcp.concerns(data)) {
      const verdict = this.#holdForHost(data, send);
      if (verdict) this.#enqueue(() => verdict);
      return verdict !== undefined;
    }

    const [copy, size] = [copyOf(data), sizeOf(data)];
    this.buffered += size;
    this.#enqueue(async () => {
      await this.#mcp.carry(copy, (data) => this.#holdForHost(data, send) ?? send(data));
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

  #hostOf(message: unknown): HostConnection | undefined {
    this.#host ??= hostOfSocket(this.#socket.url, message);
    return this.#host;
  }

  #hangUp(): void {
    this.#mcp.close();
    this.#host?.close();
  }

  /** These overtake an approval that is held, or the host would hang up meanwhile. */
  #isHeartbeat(data: unknown): boolean {
    const isShort = typeof data === "string" && data.length <= MAX_HEARTBEAT;
    return isShort && this.#host?.route.acts(data) === false && !this.#mcp.isMcp();
  }

  /** Resolves once an approval has left, or has been dropped. `undefined` for any other message. */
  #holdForHost(data: unknown, send: (data: unknown) => unknown): Promise<unknown> | undefined {
    const host = this.#mcp.isMcp() ? undefined : this.#hostOf(data);
    if (!host) return undefined;
    const sample = sampleOf(data, () => true);
    const text = sample?.isWhole && !sample.isBinary ? sample.text : "";
    if (!host.mustWait(text)) return undefined;
    return host
      .judge("hostSent", text, undefined, { waits: true })
      .then((delivery) => this.#mcp.deliver(delivery, text, send));
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#waiting++;
    this.#tail = this.#tail
      .then(task)
      .catch(reportError)
      .finally(() => this.#waiting--);
  }
}
