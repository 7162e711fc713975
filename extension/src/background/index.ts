// Wires the browser's events to the engine. Listeners are added at once, because the browser
// wakes a stopped worker only for those that were added in its first turn.

import { COLLECTOR_ALARM } from "./collector.ts";
import { onDecisionWindowClosed } from "./decision-window.ts";
import { Host } from "./host.ts";
import { servePage } from "./pages.ts";
import { guardSite } from "./replies.ts";
import { serveRequest } from "./requests.ts";
import { endSelfTest } from "./self-test-window.ts";
import { watchWorkers } from "./workers.ts";

const host = new Host();

watchWorkers(host);

chrome.runtime.onConnect.addListener((port) => servePage(port, host));

chrome.runtime.onMessage.addListener((request, sender, respond) => {
  void serveRequest(request, sender, host).then(respond);
  return true;
});

chrome.tabs.onRemoved.addListener(
  (tab) => void host.run((engine) => engine.closeTab(tab), { tab }),
);

chrome.storage.managed.onChanged?.addListener(() => void host.reloadPolicy());

// Only a running engine knows whether there is still a collector.
chrome.alarms.onAlarm.addListener(({ name }) => {
  if (name === COLLECTOR_ALARM) void host.ask(() => host.collector.flush(), {});
});

// Wakes the worker, and with it the collector, whose alarm may not outlive the browser.
chrome.runtime.onStartup.addListener(() => {});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason === "install") void chrome.tabs.create({ url: "/welcome.html" });
  // An update drops the scripts that were registered.
  for (const site of await host.ask((engine) => engine.sitesWithWithheldImages(), {}))
    await guardSite(site, true);
});

onDecisionWindowClosed(() => void host.run((engine) => engine.dismissQuestions(), {}));

chrome.windows.onRemoved.addListener((window) => void endSelfTest(host, window));
