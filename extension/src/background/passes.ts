// The requests that a page's hook has had judged, so that the network's listener knows them from
// those that went past it. Each pass is for one request, from one tab, to one address.

import type { Delivery, TabKey } from "../generated/types.ts";
import type { Payload } from "../shared/recognise.ts";

const LIFETIME = 30_000;
/** Firefox shows a listener no more of a body than this. */
const MAX_BODY = 16 * 1024 * 1024;

interface Pass {
  tabKey: TabKey;
  url: string;
  /** `null` for one that cannot be compared. */
  body: string | null;
  at: number;
  /** A service worker may send the page's request on as its own. */
  usedBy: { tab?: string; serviceWorker?: string };
}

/** Oldest first. */
let passes: Pass[] = [];

const comparable = (body: Payload) =>
  typeof body === "string" && body !== "" && body.length < MAX_BODY / 3 ? body : null;

/** Notes what a delivery lets the page send. */
export function clear(tabKey: TabKey, url: string, text: string | null, delivery: Delivery): void {
  if (!chrome.webRequest || (delivery.type === "changed" && delivery.text === null)) return;
  const body = comparable(delivery.type === "changed" ? delivery.text : text);
  const at = Date.now();
  passes = passes.filter((pass) => pass.at > at - LIFETIME);
  passes.push({ tabKey, url: withoutFragment(url), body, at, usedBy: {} });
}

/** Uses a pass up. A redirect keeps its request's id, and needs no other. */
export function hasPass(
  { requestId, tabId, url }: { requestId: string; tabId: number; url: string },
  site: string | undefined,
  payload: Payload,
): boolean {
  const [sender, body] = [tabId < 0 ? "serviceWorker" : "tab", comparable(payload)] as const;
  const fits = (pass: Pass) =>
    pass.usedBy[sender] === undefined &&
    (tabId < 0 ? pass.tabKey.site === site : pass.tabKey.tab === tabId) &&
    pass.url === withoutFragment(url) &&
    pass.body === body;
  const pass = passes.find((it) => it.usedBy[sender] === requestId) ?? passes.find(fits);
  if (pass) pass.usedBy[sender] = requestId;
  return pass !== undefined;
}

function withoutFragment(url: string): string {
  return String(url).replace(/#.*/, "");
}
