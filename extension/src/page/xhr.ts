import { isEventStream } from "../shared/recognise.ts";
import type { Sample } from "../shared/sample.ts";
import { isBlob, sizeOf } from "./body.ts";
import { exchange, noteSignOut, watchIfStream } from "./exchange.ts";
import { HostConnection } from "./hosts.ts";
import { attempt, dispatch, nativeFetch, type Realm } from "./natives.ts";
import { Outgoing } from "./outgoing.ts";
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

export function hookXhr(realm: Realm): void {
  const { prototype } = realm.XMLHttpRequest;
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
  const outgoing = new Outgoing(request.url, () => request.headers);
  const standIn = () => {
    request.standIn = new XhrStandIn(xhr);
    return request.standIn;
  };
  const build = (signal: AbortSignal) =>
    new Request(outgoing.url, {
      method: request.method,
      headers: request.headers,
      body: request.method === "GET" ? null : (body as BodyInit),
      credentials: xhr.withCredentials ? "include" : "same-origin",
      signal,
    });

  /** Says whether the request must wait, and so has been taken over. */
  const toHost = (sample?: Sample) => {
    const route = outgoing.route(sample);
    if (!route) return false;
    const host = new HostConnection(outgoing.url, route);
    const payload = outgoing.hostPayload(sample, body);
    if (sample && host.mustWait(payload)) {
      if (!request.isAsync) outgoing.reportUnheld();
      else return carry((signal) => host.send(build(signal), payload));
    }
    request.stopObserving = observeXhr(xhr, host);
    return false;
  };
  const carry = (send: (signal: AbortSignal) => Promise<Response>) => {
    void standIn().run(send, sizeOf(body));
    return true;
  };
  const post = (sample: Sample) => {
    const payload = outgoing.mcpPayload(sample);
    if (payload === undefined) return toHost(sample);
    if (request.isAsync) return carry((signal) => exchange(build(signal), payload));
    outgoing.reportUnheld();
    return false;
  };

  noteSignOut(request.url);
  if (request.method === "GET") {
    toHost();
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

  const sample = outgoing.sampleAtHand(body);
  if (sample) return post(sample);
  if (!outgoing.isWorthWaiting(isBlob(body) ? body.type : null)) return false;
  if (!request.isAsync) {
    outgoing.reportIfMcp(body);
    return false;
  }
  const waiting = standIn();
  void outgoing.sample(body).then((sample) => {
    if (waiting.hasEnded) return;
    waiting.withdraw();
    delete request.standIn;
    if (!attempt(() => post(sample))) send();
  });
  return true;
}
