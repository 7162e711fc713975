// Runs in each frame's isolated world. It carries text between the page hook and the background
// without reading it, and opens no port until the page has agent traffic.

import { BRIDGE, GUARDS_REPLIES, type ToPage } from "../shared/page-messages.ts";
import type { Announcement } from "../shared/ui-messages.ts";
import { hostNotice } from "./notice-host.ts";

/** By the offer that each came with. They share one port, which keeps their messages in order. */
const channels = new Map<string, EventTarget>();
let port: chrome.runtime.Port | undefined;

function toPage(detail: string): void {
  for (const channel of channels.values())
    channel.dispatchEvent(new CustomEvent(BRIDGE.toPage, { detail }));
}

function relayBulletin(message: Announcement): void {
  if (message.type === "retry" || message.type === "withdrawTools") toPage(JSON.stringify(message));
}

function lose(): void {
  port = undefined;
  toPage(JSON.stringify({ type: "lost" } satisfies ToPage));
}

function send(text: string): void {
  if (!port) {
    port = chrome.runtime.connect({ name: channels.size > 1 ? GUARDS_REPLIES : "" });
    port.onMessage.addListener(toPage);
    port.onDisconnect.addListener(lose);
    chrome.runtime.onMessage.addListener(relayBulletin);
  }
  try {
    port.postMessage(text);
  } catch {
    // Escaping can take a text past what a port carries. Without it, the engine reports the gap.
    port.postMessage(JSON.stringify({ ...JSON.parse(text), text: null }));
  }
}

function fromPage(event: Event): void {
  // Chromium leaves this script running after the extension is gone, without its id.
  if (!chrome.runtime?.id) return;
  event.preventDefault();
  const { detail } = event as CustomEvent<unknown>;
  try {
    if (typeof detail === "string") send(detail);
  } catch {
    queueMicrotask(lose);
  }
}

function accept(offer: Event): void {
  const channel = (offer as FocusEvent).relatedTarget;
  if (!channel) return;
  offer.preventDefault();
  offer.stopImmediatePropagation();
  channels.set(offer.type, channel);
  channel.addEventListener(BRIDGE.fromPage, fromPage);
}

// The hook makes its offer before any script of the page can run, and only one of each is taken.
for (const offer of [BRIDGE.offer, BRIDGE.repliesOffer])
  window.addEventListener(offer, accept, { capture: true, once: true });

// A page in the back/forward cache has given up its holds. Firefox would keep its port open,
// and Chromium closes it without a word.
for (const type of ["pagehide", "pageshow"] as const) {
  window.addEventListener(type, (event) => {
    if (!event.persisted || !event.isTrusted) return;
    port?.disconnect();
    lose();
  });
}

if (window === window.top) hostNotice();
