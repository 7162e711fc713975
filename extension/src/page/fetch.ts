import type { Payload } from "../shared/recognise.ts";
import type { Sample } from "../shared/sample.ts";
import { hasType, isBlob } from "./body.ts";
import { exchange, noteSignOut, watchIfStream } from "./exchange.ts";
import { HostConnection, type Route } from "./hosts.ts";
import { attempt, listen, nativeFetch, type Realm } from "./natives.ts";
import { Outgoing } from "./outgoing.ts";
import { wrapMethod } from "./wrap.ts";

type Input = RequestInfo | URL;
type Init = RequestInit | null | undefined;
type Send = () => Promise<Response>;

export function hookFetch(realm: Realm): void {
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
        attempt(() => host?.observe(response) ?? watchIfStream(response, build)) ?? response,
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
  const reading = outgoing.sample(isBlob(body) ? body : request.clone());
  return unlessAborted(request.signal, reading).then(
    (sample) => attempt(() => post(outgoing, sample, body, () => request, send)) ?? send(),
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
  return route && toHost(outgoing, route, outgoing.hostPayload(sample, body), build, send);
}

function toHost(outgoing: Outgoing, route: Route, body: Payload, build: () => Request, send: Send) {
  const host = new HostConnection(outgoing.url, route);
  return host.mustWait(body)
    ? host.send(build(), body)
    : send().then((reply) => attempt(() => host.observe(reply)) ?? reply);
}

/** Rejects, as `fetch` would, if the request is aborted while its body is still coming. */
function unlessAborted(signal: AbortSignal, sample: Promise<Sample>): Promise<Sample> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    listen(signal, "abort", () => reject(signal.reason));
    sample.then(resolve, reject);
  });
}
