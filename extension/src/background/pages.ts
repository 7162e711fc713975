// Serves the hook in one frame. What it sends is untrusted; where it is comes from the browser.

import type { FromPage, ToPage } from "../shared/page-messages.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import { showOverview } from "./announce.ts";
import type { Host } from "./host.ts";
import { noteHooked } from "./workers.ts";

export function servePage(port: chrome.runtime.Port, host: Host): void {
  const { tab, frameId, url } = port.sender ?? {};
  const tabKey = tabKeyOf(tab, frameId === 0 ? url : tab?.url);
  const prefix = `${crypto.randomUUID()}:`;
  let connected = true;

  const send = (message: ToPage) => {
    if (connected) port.postMessage(JSON.stringify(message));
  };

  const inspect = ({ id, traffic, text }: FromPage & { type: "inspect" }) => {
    // A frame outside any tab has no site to judge by and no user to ask.
    if (!tabKey) return send({ type: "deliver", id, delivery: { type: "unrecognised" } });
    const isSent = traffic?.form === "sent";
    if (isSent && typeof text === "string") noteHooked(text);
    const answer = (message: ToPage) => {
      const delivery = message.type === "deliver" ? message.delivery : undefined;
      if (isSent && delivery?.type === "changed" && delivery.text) noteHooked(delivery.text);
      send(message);
    };
    return host.inspect(tabKey, prefix + id, traffic, text, { id, send: answer });
  };

  const abandon = (ticket: string) => void host.run((engine) => engine.abandon(ticket));

  // A reload clears the badge and the notice, and the tab's reports are still there.
  if (tabKey && frameId === 0) void host.ask((engine) => showOverview(engine.overview(tabKey)));

  port.onMessage.addListener((text: string) => {
    const message: FromPage = JSON.parse(text);
    if (message.type === "inspect") void inspect(message);
    if (message.type === "abandon") abandon(prefix + message.id);
  });
  port.onDisconnect.addListener(() => {
    // Reading the error keeps Chromium from logging each page that enters its cache.
    void chrome.runtime.lastError;
    connected = false;
    for (const ticket of host.askers.keys()) {
      if (ticket.startsWith(prefix)) abandon(ticket);
    }
  });
}
