// MCP that no page hook saw: from a worker, or from a tab that is older than the installation.
// Firefox lets it be held. Chromium only lets it be noticed, and that only with a permission
// which slows every request, and so is optional.

import type { Delivery, TabKey, Traffic, TrafficKind } from "../generated/types.ts";
import { isMcp } from "../shared/recognise.ts";
import { type Bytes, EventSplitter, Splitter } from "../shared/splitter.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import type { Host } from "./host.ts";

type Details = chrome.webRequest.OnBeforeRequestDetails & { originUrl?: string };

/** Firefox's own part of the API. */
interface StreamFilter {
  ondata(event: { data: ArrayBuffer }): void;
  onstop(): void;
  write(bytes: Uint8Array): void;
  close(): void;
}

const FILTER: chrome.webRequest.RequestFilter = {
  urls: ["http://*/*", "https://*/*"],
  types: ["xmlhttprequest"],
};
/** Longer than a hold. A service worker may send a page's request a second time. */
const MEMORY = 60_000;
const MARK_LENGTH = 300;

/** When each body that the hook handed in was last seen, oldest first. */
const hooked = new Map<string, number>();
const decoder = new TextDecoder();
const mark = (body: string) => `${body.length} ${body.slice(0, MARK_LENGTH)}`;

export function noteHooked(body: string): void {
  if (!chrome.webRequest) return;
  hooked.delete(mark(body));
  hooked.set(mark(body), Date.now());
  for (const [known, at] of hooked) {
    if (at > Date.now() - MEMORY) break;
    hooked.delete(known);
  }
}

export function watchWorkers(host: Host): void {
  const api = chrome.webRequest as
    | (typeof chrome.webRequest & { filterResponseData?(id: string): StreamFilter })
    | undefined;
  if (!api)
    return void chrome.permissions.onAdded.addListener(
      () => chrome.webRequest && watchWorkers(host),
    );
  const { filterResponseData } = api;

  const listener = (details: Details) => {
    const body = missedBody(details);
    if (body === undefined) return undefined;
    return locate(details).then(async (tabKey) => {
      if (!tabKey) return {};
      const judge = (form: TrafficKind, text: string) => ask(host, tabKey, details, form, text);
      if (!filterResponseData) return judge("missed", "").then(() => ({}));
      if ((await judge("sent", body)).type === "changed") return { cancel: true };
      judgeResponse(filterResponseData(details.requestId), judge);
      return {};
    });
  };
  api.onBeforeRequest.addListener(
    listener as () => undefined,
    FILTER,
    filterResponseData ? ["requestBody", "blocking"] : ["requestBody"],
  );
  api.onErrorOccurred.addListener(({ requestId }) => {
    const ticket = `request:${requestId}`;
    if (host.askers.has(ticket)) void host.run((engine) => engine.abandon(ticket));
  }, FILTER);
}

function missedBody({ method, url, requestBody }: Details): string | undefined {
  const parts = method === "POST" ? requestBody?.raw : undefined;
  const body = parts?.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
  decoder.decode();
  return body?.includes('"jsonrpc"') && isMcp(body, url, () => false) && !hooked.has(mark(body))
    ? body
    : undefined;
}

/** A shared worker or a service worker has no tab, so one of its site's stands in. */
async function locate({ tabId, initiator, originUrl }: Details): Promise<TabKey | undefined> {
  if (tabId >= 0) return tabKeyOf(await chrome.tabs.get(tabId).catch(() => undefined));
  const site = URL.parse(initiator ?? originUrl ?? "")?.origin;
  return (await chrome.tabs.query({}))
    .map((tab) => tabKeyOf(tab))
    .find((tabKey) => tabKey?.site === site);
}

function ask(
  host: Host,
  tabKey: TabKey,
  { requestId, url }: Details,
  form: TrafficKind,
  text: string,
): Promise<Delivery> {
  const failed: Delivery = {
    type: "changed",
    text: null,
    replies: [],
    batch: false,
    replyOn: null,
  };
  return new Promise((resolve) => {
    const traffic = { form, url, connection: requestId } as Traffic;
    void host.inspect(tabKey, `request:${requestId}`, traffic, text, {
      id: 0,
      send(message) {
        if (message.type === "deliver") resolve(message.delivery);
        if (message.type === "fault") resolve(form === "sent" ? failed : { type: "unchanged" });
      },
    });
  });
}

function judgeResponse(
  filter: StreamFilter,
  judge: (form: TrafficKind, text: string) => Promise<Delivery>,
): void {
  let splitter: Splitter | undefined;
  let tail = Promise.resolve();
  const pass = (piece: Bytes) => {
    tail = tail.then(async () => {
      const text = decoder.decode(piece);
      const delivery = text.includes("{")
        ? await judge(splitter instanceof EventSplitter ? "event" : "received", text)
        : undefined;
      filter.write(
        delivery?.type === "changed" ? new TextEncoder().encode(delivery.text ?? "") : piece,
      );
    });
  };
  filter.ondata = ({ data }) => {
    splitter ??= /^\s*[[{]/.test(decoder.decode(data.slice(0, 16)))
      ? new Splitter()
      : new EventSplitter();
    splitter.push(new Uint8Array(data)).forEach(pass);
  };
  filter.onstop = () => {
    if (splitter) pass(splitter.flush());
    void tail.then(() => filter.close()).catch(() => {});
  };
}
