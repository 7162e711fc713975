// Which of Firefox's requests wait for the background. Waiting slows a request by a third, so only
// those do that go to an address like an MCP server's, or come from a tab that has an agent.

import type { TabKey } from "../generated/types.ts";
import { tabKeyOf } from "../shared/tab-key.ts";

export const REQUESTS: chrome.webRequest.RequestFilter = {
  urls: ["http://*/*", "https://*/*"],
  types: ["xmlhttprequest"],
};
const LIKE_MCP = ["*://*/*mcp*"];
/** What a shared worker or a service worker has for a tab. */
const NO_TAB = -1;
/** Firefox stops a background that has been idle for 30 seconds. */
const HEARTBEAT = 10_000;

type Listener = (details: chrome.webRequest.OnBeforeRequestDetails) => undefined;

let hold: Listener | undefined;
const listeners = new Map<number, Listener>();
/** By tab, the site for which the background stays awake. */
const keptAwake = new Map<number, string>();

/** Firefox wakes the background only for what is asked in its first turn, as this must be. */
export function startBlocking(listener: Listener): void {
  hold = listener;
  listen({ urls: LIKE_MCP });
  chrome.tabs.onRemoved.addListener(stopBlocking);
}

/** False only for a request that cannot have been made to wait. */
export function mayWait({ tabId, url }: { tabId: number; url: string }): boolean {
  return hold !== undefined && (listeners.has(tabId) || url.includes("mcp"));
}

/** Lasts until the tab closes or the background stops. Does nothing in Chromium. */
export function blockIn({ tab }: TabKey): void {
  for (const tabId of [tab, NO_TAB]) {
    if (hold && !listeners.has(tabId)) listeners.set(tabId, listen({ tabId }));
  }
}

/** For a tab whose calls nothing else would hold: lasts for as long as it shows this site. */
export function keepBlockingIn(tabKey: TabKey): void {
  if (!hold) return;
  blockIn(tabKey);
  const { tab, site } = tabKey;
  const isAwake = keptAwake.has(tab);
  keptAwake.set(tab, site);
  if (isAwake) return;
  const heartbeat = setInterval(async () => {
    // Any call to the browser counts as work.
    const shown = tabKeyOf(await chrome.tabs.get(tab).catch(() => undefined));
    if (shown && shown.site === keptAwake.get(tab)) return;
    clearInterval(heartbeat);
    keptAwake.delete(tab);
  }, HEARTBEAT);
}

function listen(filter: Partial<chrome.webRequest.RequestFilter>): Listener {
  // Each filter needs a function of its own.
  const listener: Listener = (details) => hold?.(details);
  chrome.webRequest.onBeforeRequest.addListener(listener, { ...REQUESTS, ...filter }, [
    "requestBody",
    "blocking",
  ]);
  return listener;
}

function stopBlocking(tab: number): void {
  const listener = listeners.get(tab);
  if (listener) chrome.webRequest.onBeforeRequest.removeListener(listener);
  listeners.delete(tab);
  if (listeners.size === 1 && listeners.has(NO_TAB)) stopBlocking(NO_TAB);
}
