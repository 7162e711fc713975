// Serves one page of pages/ with all that its probes call, and records what arrives.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { Server } from "socket.io";
import { WebSocketServer } from "ws";
import { serve } from "../http.js";

const WORKER = readFileSync(new URL(import.meta.resolve("msw/mockServiceWorker.js")));
export const EVENTS = 'data: {"n":1}\n\n: keep-alive\n\nid: 2\nevent: last\ndata: é😀\n\n';

const scripts = {};
async function bundle(name) {
  const entryPoints = [join(import.meta.dirname, "pages", `${name}.js`)];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
  return outputFiles[0].text;
}

/** A request, less what changes from run to run: the port, a form's boundary and trace IDs. */
function describe({ method, url, headers: { ...headers } }, body) {
  // A known difference: the hook makes this request by fetch, to which Firefox gives a priority.
  if (url === "/events/xhr") delete headers.priority;
  const boundary = headers["content-type"]?.split("boundary=")[1];
  if (boundary) delete headers["content-length"];
  for (const name of ["sentry-trace", "baggage"]) if (headers[name]) headers[name] = "ID";
  const text = JSON.stringify({ method, headers, body: body.toString("latin1") });
  return JSON.parse(text.replaceAll(headers.host, "HOST").replaceAll(boundary ?? "\0", "BOUNDARY"));
}

/** The events in one of Sentry's envelopes, each with the requests that it had traced. */
function eventsIn(envelope) {
  const items = envelope.toString().split("\n").map(JSON.parse);
  return items
    .filter((item) => item.message)
    .map(({ message, breadcrumbs = [] }) => ({
      message,
      traced: breadcrumbs
        .filter(({ type }) => type === "http")
        .map(({ category, data }) => `${category} ${data.method} ${data.url} ${data.status_code}`)
        .map((line) => line.replace(/http:\/\/[^/]+/, ""))
        .sort(),
    }));
}

/** `inline` is a classic script that runs after the page's own. `received` has a list by path. */
export async function startLibrarySite({ script, inline = "" }) {
  scripts[script] ??= bundle(script);
  const code = await scripts[script];
  const received = {};
  const record = (path, ...entries) => {
    received[path] = [...(received[path] ?? []), ...entries];
  };

  const { server, origin, close } = await serve(({ request, response, body, url }) => {
    const head = (type, status = 200) => response.writeHead(status, { "content-type": type });
    const path = url.pathname;
    const routes = {
      "": () =>
        head("text/html; charset=utf-8").end(
          `<!doctype html><title>Test page</title><link rel="icon" href="data:,"><body>
          <script src="/page.js"></script><script>${inline}</script>`,
        ),
      "page.js": () => head("text/javascript; charset=utf-8").end(code),
      "mockServiceWorker.js": () => head("text/javascript").end(WORKER),
      arrived: () => head("text/plain").end(String(url.searchParams.get("path") in received)),
      api() {
        record("sentry", ...eventsIn(body));
        head("application/json").end("{}");
      },
    };
    const recorded = {
      json: () => head("application/json").end('{"ok":true}'),
      echo: () => head(request.headers["content-type"] ?? "text/plain").end(body),
      events: () => head("text/event-stream").end(EVENTS),
      endless: () => head("application/octet-stream").write(Buffer.alloc(4096)),
    };
    const name = path.split("/")[1];
    if (routes[name]) return routes[name]();
    record(path, describe(request, body));
    return recorded[name] ? recorded[name]() : head("text/plain", 404).end("Not found");
  });

  const io = new Server(server, { serveClient: false, destroyUpgrade: false });
  io.on("connection", (socket) =>
    socket.on("echo", (payload, acknowledge) => {
      record(`socket.io by ${socket.conn.transport.name}`, payload);
      acknowledge(payload);
    }),
  );

  const sockets = new WebSocketServer({ noServer: true });
  server.on("upgrade", (request, connection, head) => {
    if (!request.url.startsWith("/socket/")) return;
    sockets.handleUpgrade(request, connection, head, (socket) =>
      socket.on("message", (data, binary) => {
        record(request.url, [data.toString(), binary]);
        socket.send(data, { binary });
      }),
    );
  });

  return {
    origin,
    received,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      io.engine.close();
      close();
    },
  };
}
