import mcp from "../generated/mcp.json";
import { isMcpEndpoint } from "../shared/recognise.ts";
import { Connection } from "./connection.ts";
import { findRoute, HostConnection } from "./hosts.ts";
import { Inbox } from "./inbox.ts";
import { listen } from "./natives.ts";
import { shadow, wrapConstructor, wrapMethod } from "./wrap.ts";

const closers = new WeakMap<EventSource, () => void>();

export function hookEventSource(): void {
  wrapMethod(EventSource.prototype, "close", (source, _args, proceed) => {
    proceed();
    closers.get(source)?.();
  });
  wrapConstructor("EventSource", (source) => {
    const route = findRoute(source.url, () => source.url);
    if (route) return observe(source, new HostConnection(source.url, route));
    const connection = new Connection(source.url);
    let isMcp = isMcpEndpoint(source.url, new Headers());
    const inbox = new Inbox(source, connection, () => isMcp);
    inbox.intercept(mcp.endpointEvent, (event) => async () => {
      isMcp = true;
      connection.acceptReplies((message) => inbox.inject(message));
      await connection.judge("event", `event: ${event.type}\ndata: ${event.data}\n\n`);
      return event;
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
    if (event instanceof MessageEvent)
      host.showChunk(`event: ${event.type}\ndata: ${event.data.replaceAll("\n", "\ndata: ")}\n\n`);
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
