import { isEventStream, isMcp, isMcpEndpoint } from "../shared/recognise.ts";
import { isBlob, mayBeJson, textOf, textOfBlob } from "./body.ts";
import { Connection } from "./connection.ts";
import { exchange, noteSignOut, watchIfStream } from "./exchange.ts";
import { findRoute, HostConnection } from "./hosts.ts";
import { dispatch, encode, nativeFetch } from "./natives.ts";
import { wrapMethod } from "./wrap.ts";
import { observeXhr } from "./xhr-observer.ts";
import { XhrStandIn } from "./xhr-stand-in.ts";

interface Opened {
  method: string;
  url: string;
  isAsync: boolean;
  headers: [string, string][];
  standIn?: XhrStandIn;
  stopObserving?(): void;
}

const opened = new WeakMap<XMLHttpRequest, Opened>();

export function hookXhr(): void {
  const { prototype } = XMLHttpRequest;
  wrapMethod(prototype, "open", (xhr, args, proceed) => {
    const standIn = opened.get(xhr)?.standIn;
    const seemedOpen = standIn && xhr.readyState === XMLHttpRequest.OPENED;
    standIn?.withdraw();
    opened.get(xhr)?.stopObserving?.();
    const [method, url] = [String(args[0]).toUpperCase(), String(args[1])];
    opened.set(xhr, { method, url, isAsync: args.length < 3 || Boolean(args[2]), headers: [] });
    proceed();
    // The real object never left the opened state, so it announces no return to it.
    if (standIn && !seemedOpen) dispatch(xhr, new Event("readystatechange"));
  });
  wrapMethod(prototype, "setRequestHeader", (xhr, [name, value], proceed) => {
    proceed();
    opened.get(xhr)?.headers.push([String(name), String(value)]);
  });
  wrapMethod(prototype, "send", (xhr, [body], proceed) => {
    const request = xhr.readyState === XMLHttpRequest.OPENED ? opened.get(xhr) : undefined;
    if (!request || !takeOver(xhr, request, body, proceed)) proceed();
  });
}

/** Says whether the request has been taken off the browser's hands. */
function takeOver(xhr: XMLHttpRequest, request: Opened, body: unknown, send: () => void): boolean {
  const url = () => new URL(request.url, document.baseURI).href;
  const headers = () => new Headers(request.headers);
  const isMcpPeer = () => isMcpEndpoint(url(), headers());
  const standIn = () => {
    request.standIn = new XhrStandIn(xhr);
    return request.standIn;
  };
  const build = (signal: AbortSignal) =>
    new Request(url(), {
      method: request.method,
      headers: request.headers,
      body: request.method === "GET" ? null : (body as BodyInit),
      credentials: xhr.withCredentials ? "include" : "same-origin",
      signal,
    });

  const post = (through: XhrStandIn, text: string) =>
    void through.run((signal) => exchange(build(signal), text), encode(text).length);

  /** Says whether the request must wait, and so has been taken over. */
  const toHost = (text: string) => {
    const route = findRoute(request.url, url, text);
    if (!route) return false;
    const host = new HostConnection(url(), route);
    if (request.method === "POST" && host.mustWait(text) && request.isAsync) {
      void standIn().run((signal) => host.send(build(signal), text), encode(text).length);
      return true;
    }
    request.stopObserving = observeXhr(xhr, host);
    return false;
  };

  noteSignOut(request.url);
  if (request.method === "GET") {
    toHost("");
    if (
      request.stopObserving ||
      !request.isAsync ||
      !request.headers.some(([, value]) => isEventStream(value))
    )
      return false;
    void standIn().run(async (signal) => {
      const asked = build(signal);
      return watchIfStream(await nativeFetch(asked), () => asked);
    });
    return true;
  }
  if (request.method !== "POST") return false;

  if (isBlob(body) && request.isAsync) {
    if (!mayBeJson(headers().get("content-type") ?? body.type) && !isMcpPeer()) return false;
    const waiting = standIn();
    const decide = (text: string) => {
      if (waiting.hasEnded) return;
      if (isMcp(text, request.url, isMcpPeer)) return post(waiting, text);
      waiting.withdraw();
      delete request.standIn;
      return send();
    };
    void textOfBlob(body).then(decide, () => decide(""));
    return true;
  }

  const text = textOf(body);
  if (!(isBlob(body) ? isMcpPeer() : isMcp(text, request.url, isMcpPeer))) return toHost(text);
  if (request.isAsync) post(standIn(), text);
  else new Connection(url(), headers()).tell("synchronous", null);
  return request.isAsync;
}
