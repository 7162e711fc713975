// Serves the scripts in one frame. What they send is untrusted; where they are comes from the browser.

import type { TabKey } from "../generated/types.ts";
import { type FromPage, GUARDS_REPLIES, type ToPage } from "../shared/page-messages.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import { showStatus } from "./announce.ts";
import { blockIn } from "./blocking.ts";
import type { Host } from "./host.ts";
import { clear } from "./passes.ts";
import { guardFrame, guardSite } from "./replies.ts";

export function servePage(port: chrome.runtime.Port, host: Host): void {
  const { tab, frameId = 0, url } = port.sender ?? {};
  const tabKey = tabKeyOf(tab, frameId === 0 ? url : tab?.url);
  const prefix = `${crypto.randomUUID()}:`;
  let connected = true;
  let guardsReplies = port.name === GUARDS_REPLIES;
  let sending = Promise.resolve();
  let waiting = 0;

  const send = (message: ToPage) => {
    if (connected) port.postMessage(JSON.stringify(message));
  };

  /** An agent gets no verdict before the replies in its page are guarded. */
  const answer = (tabKey: TabKey, message: ToPage) => {
    if (guardsReplies && waiting === 0) return send(message);
    waiting++;
    sending = sending
      .then(async () => {
        if (guardsReplies || !(await host.ask((engine) => engine.hasAgent(tabKey), tabKey))) return;
        guardsReplies = true;
        blockIn(tabKey);
        await guardFrame(tabKey.tab, frameId, url);
      })
      .catch(console.warn)
      .then(() => {
        waiting--;
        send(message);
      });
  };

  const inspect = (tabKey: TabKey, { id, traffic, text }: FromPage & { type: "inspect" }) =>
    host.inspect(tabKey, prefix + id, traffic, text, {
      id,
      send(message) {
        if (traffic?.form === "sent" && message.type === "deliver")
          clear(tabKey, traffic.url, text, message.delivery);
        answer(tabKey, message);
      },
    });

  const inspectAddress = (tabKey: TabKey, { id, address }: FromPage & { type: "address" }) =>
    host.inspectAddress(tabKey, prefix + id, address, {
      id,
      send(message) {
        const isWithheld = message.type === "deliver" && message.delivery.type === "changed";
        if (isWithheld && !tabKey.incognito) void guardSite(url, true);
        send(message);
      },
    });

  if (tabKey && guardsReplies) blockIn(tabKey);
  // A reload clears the badge and the notice, and the tab's reports are still there.
  if (tabKey && frameId === 0)
    void host.ask((engine) => showStatus(engine.overview(tabKey)), tabKey);

  port.onMessage.addListener((text: string) => {
    const message: FromPage = JSON.parse(text);
    if (message.type === "ping") return;
    // A frame outside any tab has no site to judge by and no user to ask.
    if (!tabKey) send({ type: "deliver", id: message.id, delivery: { type: "unrecognised" } });
    else if (message.type === "inspect") void inspect(tabKey, message);
    else if (message.type === "address") void inspectAddress(tabKey, message);
    else if (message.type === "abandon") host.abandon(tabKey.tab, prefix + message.id);
  });
  port.onDisconnect.addListener(() => {
    // Reading the error keeps Chromium from logging each page that enters its cache.
    void chrome.runtime.lastError;
    connected = false;
    for (const ticket of host.askers.keys()) {
      if (tabKey && ticket.startsWith(prefix)) host.abandon(tabKey.tab, ticket);
    }
  });
}
