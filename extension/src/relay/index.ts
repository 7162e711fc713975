// Runs in each frame's isolated world. It carries text between the page hook and the background
// without reading it, and opens no port until the page has agent traffic.

import { BRIDGE, type ToPage } from "../shared/page-messages.ts";
import { hostNotice } from "./notice-host.ts";

const LOST = JSON.stringify({ type: "lost" } satisfies ToPage);

function relay(channel: EventTarget): void {
  let port: chrome.runtime.Port | undefined;
  const toPage = (detail: string) =>
    channel.dispatchEvent(new CustomEvent(BRIDGE.toPage, { detail }));
  const lose = () => {
    port = undefined;
    toPage(LOST);
  };
  const send = (text: string) => {
    if (!port) {
      port = chrome.runtime.connect();
      port.onMessage.addListener(toPage);
      port.onDisconnect.addListener(lose);
    }
    port.postMessage(text);
  };

  channel.addEventListener(BRIDGE.fromPage, (event) => {
    // Chromium leaves this script running after the extension is gone, without its id.
    if (!chrome.runtime?.id) return;
    event.preventDefault();
    const { detail } = event as CustomEvent<unknown>;
    try {
      if (typeof detail === "string") send(detail);
    } catch {
      queueMicrotask(lose);
    }
  });
  // A page in the back/forward cache has given up its holds. Firefox would keep its port open,
  // and Chromium closes it without a word.
  for (const type of ["pagehide", "pageshow"] as const) {
    window.addEventListener(type, (event) => {
      if (!event.persisted || !event.isTrusted) return;
      port?.disconnect();
      lose();
    });
  }
}

// The hook makes its offer before any script of the page can run, and only one is taken.
window.addEventListener(
  BRIDGE.offer,
  (offer) => {
    const channel = (offer as FocusEvent).relatedTarget;
    if (!channel) return;
    offer.preventDefault();
    offer.stopImmediatePropagation();
    relay(channel);
  },
  { capture: true, once: true },
);

if (window === window.top) hostNotice();
