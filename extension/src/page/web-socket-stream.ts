// Chromium's socket with streams. Each message is pulled or pushed through, so backpressure holds.

import { copyOf } from "./body.ts";
import { judgeIncoming, McpSocket } from "./socket.ts";
import { wrapAccessor } from "./wrap.ts";

interface Opened {
  readable: ReadableStream;
  writable: WritableStream;
  protocol: string;
}

interface WebSocketStream {
  url: string;
  closed: Promise<unknown>;
}

const guarded = new WeakMap<WebSocketStream, Promise<Opened>>();

export function hookWebSocketStream(realm: object): void {
  const { WebSocketStream } = realm as { WebSocketStream?: { prototype: WebSocketStream } };
  if (!WebSocketStream) return;
  wrapAccessor(WebSocketStream.prototype, "opened", "get", (socket, _args, proceed) => {
    if (!guarded.has(socket)) {
      const opened = (proceed() as Promise<Opened>).then((it) => guard(socket, it));
      // The browser's own promise is never reported as unhandled.
      opened.catch(() => {});
      guarded.set(socket, opened);
    }
    return guarded.get(socket);
  });
}

function guard({ url, closed }: WebSocketStream, opened: Opened): Opened {
  const [reader, writer] = [opened.readable.getReader(), opened.writable.getWriter()];
  let inbox: ReadableStreamDefaultController;
  const socket = new McpSocket(
    url,
    () => opened.protocol,
    (message) => inbox.enqueue(message),
  );
  const judge = (text: string | null) => socket.judge("received", text);
  const hangUp = () => socket.close();
  closed.then(hangUp, hangUp);

  const readable = new ReadableStream(
    {
      start(controller) {
        inbox = controller;
      },
      async pull() {
        const { done, value } = await reader.read();
        if (done) inbox.close();
        else inbox.enqueue(socket.isMcp() ? await judgeIncoming(value, judge) : value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
  const send = (data: unknown) => writer.write(data);
  const writable = new WritableStream({
    start: (controller) => void writer.closed.catch((error) => controller.error(error)),
    write: async (data) =>
      void (await (socket.concerns(data) ? socket.carry(copyOf(data), send) : send(data))),
    close: () => writer.close(),
    abort: (reason) => writer.abort(reason),
  });
  return { ...opened, readable, writable };
}
