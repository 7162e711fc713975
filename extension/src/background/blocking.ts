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
/** The tabs whose requests wait, each with the site that has the agent. */
const sites = new Map<number, string>();
let heartbeat: ReturnType<typeof setInterval> | undefined;

/** Firefox wakes the background only for what is asked in its first turn, as this must be. */
export function startBlocking(listener: Listener): void {
  hold = listener;
  listen({ urls: LIKE_MCP });
}

/** False only for a request that cannot have been made to wait. */
export function mayWait({ tabId, url }: { tabId: number; url: string }): boolean {
  return hold !== undefined && (listeners.has(tabId) || url.includes("mcp"));
}

/**
 * Lasts for as long as the tab shows this site. A listener that is added now would not wake a
 * stopped background, so that is kept running meanwhile. Does nothing in Chromium.
 */
export function blockIn({ tab, site }: TabKey): void {
  if (!hold) return;
  sites.set(tab, site);
  for (const tabId of [tab, NO_TAB]) {
    if (!listeners.has(tabId)) listeners.set(tabId, listen({ tabId }));
  }
  heartbeat ??= setInterval(releaseLeftTabs, HEARTBEAT);
}

/** Any call to the browser counts as work, and keeps the background running. */
async function releaseLeftTabs(): Promise<void> {
  for (const tab of sites.keys()) {
    const shown = tabKeyOf(await chrome.tabs.get(tab).catch(() => undefined));
    if (shown?.site !== sites.get(tab)) release(tab);
  }
  if (sites.size > 0) return;
  release(NO_TAB);
  clearInterval(heartbeat);
  heartbeat = undefined;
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

function release(tab: number): void {
  const listener = listeners.get(tab);
  if (listener) chrome.webRequest.onBeforeRequest.removeListener(listener);
  listeners.delete(tab);
  sites.delete(tab);
}
