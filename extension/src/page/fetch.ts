import type { Payload } from "../shared/recognise.ts";
import { type Sample, startsLikeJson } from "../shared/sample.ts";
import { hasType, isBlob, startOfLarge } from "./body.ts";
import { exchange, noteSignOut, watchIfStream } from "./exchange.ts";
import { HostConnection, observeIfChat, type Route } from "./hosts.ts";
import { attempt, listen, nativeFetch, type Realm } from "./natives.ts";
import { Outgoing } from "./outgoing.ts";
import { wrapConstructor, wrapMethod } from "./wrap.ts";

type Input = RequestInfo | URL;
type Init = RequestInit | null | undefined;
type Send = () => Promise<Response>;

/** How each large `Request`'s body starts. To look at it later would cost a copy of it all. */
const starts = new WeakMap<object, Blob>();

export function hookFetch(realm: Realm): void {
  wrapConstructor(realm, "Request", (request, [input, init]) => {
    const body = (init as Init)?.body;
    const start = body == null ? starts.get(input as object) : startOfLarge(body);
    if (start) starts.set(request, start);
  });
  wrapMethod(
    realm,
    "fetch",
    (_self, [input, init], proceed) =>
      guard(input as Input, init as Init, proceed as Send) ?? proceed(),
  );
}

/** `undefined` for a request that is plainly none of the firewall's business. */
function guard(input: Input, init: Init, untouched: Send): Promise<Response> | undefined {
  const given = hasType(input, "Request") ? (input as Request) : undefined;
  const build = () => new Request(input, init ?? undefined);
  const method = String(init?.method ?? given?.method ?? "GET").toUpperCase();
  const written = given?.url ?? String(input);
  const outgoing = new Outgoing(written, () => init?.headers ?? given?.headers);
  noteSignOut(written);
  if (method === "GET") {
    const route = outgoing.route();
    const host = route && new HostConnection(outgoing.url, route);
    return untouched().then(
      (response) =>
        attempt(() => host?.observe(response) ?? watchIfStream(observeIfChat(response), build)) ??
        response,
    );
  }
  if (method !== "POST") return undefined;

  const body = init?.body;
  const sample = given && body == null ? undefined : outgoing.sampleAtHand(body);
  if (sample) return post(outgoing, sample, body, build, untouched);

  const type = isBlob(body) ? body.type : null;
  const isStream = hasType(body, "ReadableStream");
  const known = isStream ? undefined : outgoing.route();
  if (known && !outgoing.mayBeJson(type)) {
    if (!known.acts("")) return toHost(outgoing, known, "", build, untouched);
    const request = build();
    const send = (bytes: ArrayBuffer) =>
      toHost(outgoing, known, new Uint8Array(bytes), () => request, untouched);
    return request.clone().arrayBuffer().then(send);
  }

  // This body can only be read by waiting, which would lose a beacon from a closing page, and
  // would stall an upload that streams for as long as the page lives.
  const mustNotWait =
    (init?.keepalive ?? given?.keepalive) ||
    (isStream && !outgoing.headers.get("content-type")?.includes("json"));
  if (!known && (mustNotWait || !outgoing.mayBeJson(type)) && !outgoing.isMcpPeer()) {
    if (isBlob(body) && outgoing.mayBeJson(type)) outgoing.reportIfMcp(body);
    return undefined;
  }
  const request = build();
  const send = () => nativeFetch(request);
  const start = given && body == null ? starts.get(given) : undefined;
  const read = async () =>
    (!start || (await outgoing.isWorthReading(start))) &&
    outgoing.sample(isBlob(body) ? body : request.clone());
  return unlessAborted(request.signal, read()).then(
    (sample) =>
      attempt(() => sample && post(outgoing, sample, body, () => request, send)) || send(),
  );
}

function post(
  outgoing: Outgoing,
  sample: Sample,
  body: unknown,
  build: () => Request,
  send: Send,
): Promise<Response> | undefined {
  const payload = outgoing.mcpPayload(sample);
  if (payload !== undefined) return exchange(build(), payload);
  const route = outgoing.route(sample);
  if (route) return toHost(outgoing, route, outgoing.hostPayload(sample, body), build, send);
  if (!startsLikeJson(sample.text)) return undefined;
  const text = sample.isWhole ? sample.text : "";
  return send().then((reply) => attempt(() => observeIfChat(reply, text)) ?? reply);
}

function toHost(outgoing: Outgoing, route: Route, body: Payload, build: () => Request, send: Send) {
  const host = new HostConnection(outgoing.url, route);
  return host.mustWait(body)
    ? host.send(build(), body)
    : send().then((reply) => attempt(() => host.observe(reply)) ?? reply);
}

/** Rejects, as `fetch` would, if the request is aborted while its body is still coming. */
function unlessAborted<Value>(signal: AbortSignal, reading: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    listen(signal, "abort", () => reject(signal.reason));
    reading.then(resolve, reject);
  });
}
