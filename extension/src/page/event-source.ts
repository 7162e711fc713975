import mcp from "../generated/mcp.json";
import { Connection } from "./connection.ts";
import { findRoute, HostConnection } from "./hosts.ts";
import { Inbox } from "./inbox.ts";
import { listen, type Realm } from "./natives.ts";
import { UnknownStream } from "./unknown-stream.ts";
import { shadow, wrapConstructor, wrapMethod } from "./wrap.ts";

const closers = new WeakMap<EventSource, () => void>();

export function hookEventSource(realm: Realm): void {
  wrapMethod(realm.EventSource.prototype, "close", (source, _args, proceed) => {
    proceed();
    closers.get(source)?.();
  });
  wrapConstructor(realm, "EventSource", (source) => {
    const route = findRoute(source.url, () => source.url);
    if (route) return observe(source, new HostConnection(source.url, route));
    const connection = new Connection(source.url);
    const stream = new UnknownStream(connection);
    const inbox = new Inbox(source, connection, (data) => stream.isMcp(String(data)));
    listen(source, mcp.endpointEvent, (event) => {
      if (stream.takeEndpoint((event as MessageEvent).data))
        connection.acceptReplies((message) => inbox.inject(message));
    });
    listen(source, "error", () => {
      if (source.readyState === source.CLOSED) connection.close();
    });
    closers.set(source, () => {
      inbox.close();
      connection.close();
    });
  });
}

/** No listener gets every type of event, so each type is observed once the page asks for it. */
function observe(source: EventSource, host: HostConnection): void {
  const show = (event: Event) => {
    const { type, data } = event as MessageEvent<string | undefined>;
    if (data) host.showChunk(`event: ${type}\ndata: ${data.replaceAll("\n", "\ndata: ")}\n\n`);
  };
  host.describeReply("text/event-stream");
  listen(source, "message", show);
  shadow(source, {
    addEventListener(...args: Parameters<EventTarget["addEventListener"]>) {
      listen(source, args[0], show);
      EventTarget.prototype.addEventListener.apply(source, args);
    },
  });
}
