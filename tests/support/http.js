import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";

/** Starts a loopback server that any page may call. `handle` also gets the URL and the body. */
export async function serve(handle) {
  const server = createServer(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "*",
    );
    response.setHeader("access-control-allow-methods", "*");
    response.setHeader("access-control-expose-headers", "*");
    if (request.method === "OPTIONS") return response.end();
    const sent = Buffer.concat(await Array.fromAsync(request).catch(() => []));
    const body = request.headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    await handle({ request, response, body, url: new URL(request.url, origin) });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { server, origin, close };
}

/** A loopback origin at which nothing listens, for a program that is about to. */
export async function freeOrigin() {
  const { origin, close } = await serve(() => {});
  close();
  return origin;
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeout = 20_000) {
  const deadline = Date.now() + timeout;
  let cause;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  }
  throw new Error(`Timed out waiting for ${what}`, { cause });
}
