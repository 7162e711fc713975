// MCP that no page hook saw: from a worker, or from a tab that is older than the installation.
// Firefox lets it be held, where `blocking.ts` has requests wait. The rest is reported as missed.
// Chromium can only report, and only with a permission that slows every request and so is optional.

import mcp from "../generated/mcp.json";
import type { Delivery, TabKey, Traffic, TrafficKind } from "../generated/types.ts";
import { isMcpEndpoint, mcpPayload, type Payload, rememberEndpoint } from "../shared/recognise.ts";
import { type Sample, sampleOfBytes, sampleOfStream } from "../shared/sample.ts";
import { type Piece, Splitter } from "../shared/splitter.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import { FAILED, type Judge, judgePiece, UNCHANGED } from "../shared/verdict.ts";
import { blockIn, mayWait, REQUESTS, startBlocking } from "./blocking.ts";
import type { Host } from "./host.ts";
import { hasPass } from "./passes.ts";
import { guardFrame } from "./replies.ts";

type Details = chrome.webRequest.OnBeforeRequestDetails & { originUrl?: string };

/** Firefox's own part of the API. */
interface StreamFilter {
  ondata(event: { data: ArrayBuffer }): void;
  onstop(): void;
  write(bytes: Uint8Array): void;
  close(): void;
}

const GZIP = [0x1f, 0x8b];
/** Each listener hears of a request by itself, within this many milliseconds of the others. */
const SPREAD = 1000;

export function watchWorkers(host: Host): void {
  const api = chrome.webRequest as
    | (typeof chrome.webRequest & { filterResponseData?(id: string): StreamFilter })
    | undefined;
  if (!api)
    return void chrome.permissions.onAdded.addListener(
      () => chrome.webRequest && watchWorkers(host),
    );
  const { filterResponseData } = api;

  /** The requests that a blocking listener has taken. A redirect keeps its request's id. */
  const taken = new Set<string>();
  const nameOf = ({ requestId, url }: Details) => `${requestId} ${url}`;

  const hold = async (details: Details, filterOf: (id: string) => StreamFilter) => {
    if (taken.has(nameOf(details))) return {};
    taken.add(nameOf(details));
    setTimeout(() => taken.delete(nameOf(details)), 30 * SPREAD);
    const { payload, tabKey } = (await unjudged(details)) ?? {};
    if (!tabKey) return {};
    const judge: Judge = (form, text) => ask(host, tabKey, details, form, text);
    const delivery = await judge("sent", typeof payload === "string" ? payload : null);
    if (delivery.type !== "unrecognised") blockIn(tabKey);
    if (delivery.type !== "unchanged") return { cancel: delivery.type === "changed" };
    const hasAgent = () => host.ask((engine) => engine.hasAgent(tabKey), tabKey);
    if (!isMcpEndpoint(details.url) && (await hasAgent()))
      await guardFrame(tabKey.tab, 0, tabKey.site);
    rememberEndpoint(details.url);
    judgeResponse(filterOf(details.requestId), judge);
    return {};
  };
  const observe = async (details: Details) => {
    const mayBeTaken = mayWait(details);
    const { payload, tabKey } = (await unjudged(details)) ?? {};
    if (!tabKey) return;
    if (mayBeTaken) {
      await new Promise((resolve) => setTimeout(resolve, SPREAD));
      if (taken.has(nameOf(details))) return;
    }
    blockIn(tabKey);
    await ask(host, tabKey, details, "missed", typeof payload === "string" ? payload : "");
  };

  if (filterResponseData) {
    const listener = (details: Details) => details.requestBody && hold(details, filterResponseData);
    startBlocking(listener as () => undefined);
  }
  api.onBeforeRequest.addListener((details) => void observe(details), REQUESTS, ["requestBody"]);
  api.onErrorOccurred.addListener(({ requestId, tabId }) => {
    const ticket = `request:${requestId}`;
    if (host.askers.has(ticket)) host.abandon(tabId, ticket);
  }, REQUESTS);
}

/** `undefined` unless it is MCP from a tab, and the tab's hook has not had it judged. */
async function unjudged(
  details: Details,
): Promise<{ payload: Payload; tabKey: TabKey } | undefined> {
  const sample = await sampleOf(details);
  const payload = sample && mcpPayload(sample, details.url, () => isMcpEndpoint(details.url));
  if (payload === undefined || hasPass(details, siteOf(details), payload)) return undefined;
  const tabKey = await locate(details);
  return tabKey && { payload, tabKey };
}

/** The headers are not known yet, so gzip must show by its own first bytes. */
function sampleOf({ method, requestBody }: Details): Promise<Sample> | undefined {
  const parts = requestBody?.raw?.flatMap(({ bytes }) => (bytes ? [new Uint8Array(bytes)] : []));
  const first = parts?.[0];
  if (method !== "POST" || !first) return undefined;
  // A call may name its method last, and nothing else here shows that it is MCP.
  const isWanted = () => true;
  const encoding = GZIP.every((byte, at) => first[at] === byte) ? "gzip" : null;
  const isCut = requestBody?.raw?.some((part) => "truncated" in part && part.truncated);
  const sample =
    encoding || parts.length > 1
      ? sampleOfStream(new Blob(parts).stream(), isWanted, encoding)
      : Promise.resolve(sampleOfBytes(first, isWanted));
  return sample.then((it) => ({ ...it, isWhole: it.isWhole && !isCut }));
}

function siteOf({ initiator, originUrl }: Details): string | undefined {
  return URL.parse(initiator ?? originUrl ?? "")?.origin;
}

/** A shared worker or a service worker has no tab, so one of its site's stands in. */
async function locate(details: Details): Promise<TabKey | undefined> {
  const { tabId } = details;
  if (tabId >= 0) return tabKeyOf(await chrome.tabs.get(tabId).catch(() => undefined));
  const site = siteOf(details);
  return (await chrome.tabs.query({}))
    .map((tab) => tabKeyOf(tab))
    .find((tabKey) => tabKey?.site === site);
}

function ask(
  host: Host,
  tabKey: TabKey,
  { requestId, url }: Details,
  form: TrafficKind,
  text: string | null,
): Promise<Delivery> {
  return new Promise((resolve) => {
    const traffic = { form, url, connection: requestId } as Traffic;
    void host.inspect(tabKey, `request:${requestId}`, traffic, text, {
      id: 0,
      send(message) {
        if (message.type === "deliver") resolve(message.delivery);
        if (message.type === "fault") resolve(form === "sent" ? FAILED : UNCHANGED);
      },
    });
  });
}

function judgeResponse(filter: StreamFilter, judge: Judge): void {
  const splitter = new Splitter(false, mcp.maxBytes);
  let tail = Promise.resolve();
  const pass = (piece: Piece) => {
    tail = tail.then(async () => filter.write(await judgePiece(piece, judge)));
  };
  filter.ondata = ({ data }) => splitter.push(new Uint8Array(data)).forEach(pass);
  filter.onstop = () => {
    pass(splitter.flush());
    void tail.then(() => filter.close()).catch(() => {});
  };
}
