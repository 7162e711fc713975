import { isMcp, isMcpEndpoint } from "../shared/recognise.ts";
import { bytesOf, hasType, isBlob, mayBeJson, textOf, textOfBlob, textOfForm } from "./body.ts";
import { exchange, noteSignOut, watchIfStream } from "./exchange.ts";
import { findRoute, HostConnection, type Route } from "./hosts.ts";
import { nativeFetch } from "./natives.ts";
import { wrapMethod } from "./wrap.ts";

type Input = RequestInfo | URL;
type Init = RequestInit | null | undefined;
type Send = () => Promise<Response>;

export function hookFetch(): void {
  wrapMethod(window, "fetch", (_self, args, proceed) => {
    const untouched = proceed as Send;
    let guarded: Promise<Response> | undefined;
    try {
      guarded = guard(args[0] as Input, args[1] as Init, untouched);
    } catch {
      // The arguments are invalid, and the browser words that error best.
    }
    return guarded ?? untouched();
  });
}

/** `undefined` for a request that is plainly none of the firewall's business. */
function guard(input: Input, init: Init, untouched: Send) {
  const given = hasType(input, "Request") ? (input as Request) : undefined;
  const build = () => new Request(input, init ?? undefined);
  const method = String(init?.method ?? given?.method ?? "GET").toUpperCase();
  const written = given?.url ?? String(input);
  const url = () => new URL(written, document.baseURI).href;
  noteSignOut(written);
  if (method === "GET") {
    const route = findRoute(written, url);
    return untouched().then((response) =>
      route ? new HostConnection(url(), route).observe(response) : watchIfStream(response, build),
    );
  }
  if (method !== "POST") return undefined;

  const body = init?.body;
  const headers = () => new Headers(init?.headers ?? given?.headers);
  const isMcpPeer = () => isMcpEndpoint(url(), headers());
  const isStream = hasType(body, "ReadableStream");
  if (!isBlob(body) && !isStream && !(given && body == null)) {
    const text = textOf(body);
    if (isMcp(text, written, isMcpPeer)) return exchange(build(), text);
    const route = findRoute(written, url, text);
    return (
      route &&
      toHost(url(), route, text || (bytesOf(body)?.slice() ?? textOfForm(body)), build, untouched)
    );
  }

  // This body can only be read by waiting, which would lose a beacon from a closing page, and
  // would stall an upload that streams for as long as the page lives.
  const contentType = headers().get("content-type") ?? (isBlob(body) ? body.type : null);
  const mustNotWait =
    (init?.keepalive ?? given?.keepalive) || (isStream && !contentType?.includes("json"));
  const known = isStream ? undefined : findRoute(written, url);
  if ((mustNotWait || !mayBeJson(contentType)) && !isMcpPeer() && !known) return undefined;
  const request = build();
  const send = () => nativeFetch(request);
  if (known && !mayBeJson(contentType)) {
    return request
      .clone()
      .bytes()
      .then((bytes) => toHost(url(), known, bytes, () => request, send));
  }
  return readBody(request, body).then((text) => {
    if (isMcp(text, written, isMcpPeer)) return exchange(request, text);
    const route = findRoute(written, url, text);
    return route ? toHost(url(), route, text, () => request, send) : send();
  });
}

function toHost(
  url: string,
  route: Route,
  body: string | Uint8Array,
  build: () => Request,
  send: Send,
) {
  const host = new HostConnection(url, route);
  return host.mustWait(body)
    ? host.send(build(), body)
    : send().then((reply) => host.observe(reply));
}

/** Rejects, as `fetch` would, if the request is aborted while its body is still coming. */
function readBody(request: Request, body: unknown): Promise<string> {
  const { signal } = request;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    (isBlob(body) ? textOfBlob(body) : request.clone().text()).then(resolve, reject);
  });
}
