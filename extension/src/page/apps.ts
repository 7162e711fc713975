// MCP Apps: a connector's view posts JSON-RPC to the chat, up through a sandbox frame.

import mcp from "../generated/mcp.json";
import { Connection } from "./connection.ts";
import { dispatch, listen, parse, stringify } from "./natives.ts";

/** Other things post JSON-RPC too, and only a view opens with its handshake. */
const views = new WeakSet<MessageEventSource>();

export function hookApps(): void {
  listen(window, "message", (event) => {
    const { data, source, isTrusted } = event as MessageEvent;
    if (data?.jsonrpc !== "2.0" || !source || !isTrusted) return;
    if (data.method === mcp.viewHandshake) views.add(source);
    if (
      !mcp.viewMethods.includes(data.method) ||
      !(views.has(source) || data.method.startsWith("ui/"))
    )
      return;
    event.stopImmediatePropagation();
    void judge(event as MessageEvent, source as Window);
  });
}

async function judge({ data, origin, ports }: MessageEvent, source: Window): Promise<void> {
  const delivery = await new Connection(location.href).judge("app", stringify(data), undefined, {
    waits: true,
  });
  const handOn = (data: unknown) => {
    const event = new MessageEvent("message", { data, origin, ports: [...ports] });
    // Firefox's constructor refuses a window of another origin as the source.
    dispatch(window, Object.defineProperty(event, "source", { value: source }));
  };
  if (delivery.type !== "changed") return void handOn(data);
  if (delivery.text !== null) handOn(parse(delivery.text));
  for (const reply of delivery.replies) source.postMessage(parse(reply), "*");
}
