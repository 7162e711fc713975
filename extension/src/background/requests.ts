// Serves the extension's own pages, each according to how far a website can reach it.

import { Engine } from "../generated/engine.js";
import type { TabKey } from "../generated/types.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import { TRUSTED_PAGES } from "../shared/trusted-pages.ts";
import type {
  Reply,
  Request,
  Requests,
  StaleTab,
  TabRequests,
  TrustedRequests,
} from "../shared/ui-messages.ts";
import { tellTab } from "./announce.ts";
import { focusDecisionWindow } from "./decision-window.ts";
import { describeFailure } from "./failure.ts";
import type { Host } from "./host.ts";
import { runSample } from "./sample.ts";
import { openSelfTest } from "./self-test-window.ts";

type Handlers<Names extends keyof Requests> = {
  [Name in Names]: (takes: Requests[Name]["takes"]) => Promise<Requests[Name]["gives"]>;
};

export async function serveRequest(
  request: Request,
  sender: chrome.runtime.MessageSender,
  host: Host,
): Promise<Reply<unknown>> {
  const comesFrom = (page: string) =>
    sender.url?.split(/[?#]/)[0] === `${location.origin}/${page}.html`;
  const isTrusted = TRUSTED_PAGES.some(comesFrom);
  const place = isTrusted ? request.place : comesFrom("notice") && tabKeyOf(sender.tab);
  const handlers: Partial<Record<keyof Requests, unknown>> = {
    ...(place && tabHandlers(host, place)),
    ...(isTrusted && trustedHandlers(host, request.place as TabKey)),
  };
  const handler = handlers[request.name] as ((takes: unknown) => Promise<unknown>) | undefined;
  if (!handler) return { error: `This page may not ask for ${request.name}` };
  try {
    const value = await handler(request.takes);
    return { value, labels: await host.ask((engine) => engine.connectorLabels([])) };
  } catch (error) {
    return describeFailure(error);
  }
}

function tabHandlers(host: Host, place: TabKey): Handlers<keyof TabRequests> {
  return {
    async overview() {
      // No alarm is set for a retry that runs out.
      await host.run((engine) => engine.expire());
      return host.ask((engine) => engine.overview(place));
    },
    showQuestions: focusDecisionWindow,
    dismissNotices: () => host.run((engine) => engine.command(place, { type: "dismissNotices" })),
    async drawNotice({ height, reports }) {
      tellTab(place.tab, { type: "noticeHeight", height });
      await host.run((engine) => engine.command(place, { type: "noticesDrawn", reports }));
    },
    openReport: ({ report }) => openBeside(place, "report", report),
  };
}

function trustedHandlers(host: Host, place: TabKey): Handlers<keyof TrustedRequests> {
  return {
    questions: () => host.ask((engine) => engine.questions()),
    questionDetails: ({ id }) => host.ask((engine) => engine.questionDetails(id)),
    answer: ({ ids, answer }) => host.run((engine) => engine.respond(ids, answer)),
    openFalseAlarm: ({ report }) => openBeside(place, "false-alarm", report),
    falseAlarm: ({ report }) => host.ask((engine) => engine.falseAlarm(place, report)),
    acknowledge: ({ server, tools }) => host.run((engine) => engine.acknowledge(server, tools)),
    staleTabs: () => findStaleTabs(host),
    async reload() {
      await host.run((engine) => engine.noteReload(place));
      await chrome.tabs.reload(place.tab);
    },
    waitingEntries: () => host.flushLog().then(() => host.ask((engine) => engine.waitingEntries())),
    labels: ({ servers }) => host.ask((engine) => engine.connectorLabels(servers)),
    previewImport: ({ bytes }) => host.ask((engine) => engine.previewImport(new Uint8Array(bytes))),
    riskyDomains: () => host.ask((engine) => engine.riskyDomains()),
    change: ({ site, change }) => host.run((engine) => engine.change(site, change)),
    changeGeneral: (change) => host.run((engine) => engine.changeGeneral(change)),
    changeRules: (change) => host.run((engine) => engine.changeRules(change)),
    previewRule: ({ rule, log }) => host.ask(() => Engine.previewRule(rule, log)),
    administration: () => host.ask((engine) => engine.administration()),
    async command(command) {
      await host.run((engine) => engine.command(place, command));
      if (command.type === "allowRetry") tellTab(place.tab, { type: "retry" });
    },
    inventory: () => host.ask((engine) => engine.inventory(place)),
    preferences: () => host.ask((engine) => engine.preferences()),
    sample: () => host.ask(runSample),
    selfTest: () => host.ask((engine) => engine.selfTest(place)),
    startSelfTest: () => host.run((engine) => engine.startSelfTest(place)),
    openSelfTest: () => openSelfTest(host, place),
    storageProblem: () => host.ask(() => host.storageProblem),
  };
}

/**
 * Opens a page about a report next to its chat. Left to itself, the browser would pick the window
 * that last had the focus, which may be a decision window that is closing.
 */
async function openBeside(place: TabKey, page: string, report: string): Promise<void> {
  const url = `/${page}.html?${new URLSearchParams({ place: JSON.stringify(place), report })}`;
  // Chromium shows an extension's pages in no private window.
  const chat = place.incognito ? undefined : await chrome.tabs.get(place.tab);
  const beside = chat && { windowId: chat.windowId, index: chat.index + 1 };
  const { windowId } = await chrome.tabs.create({ url, ...beside });
  await chrome.windows.update(windowId, { focused: true });
}

async function findStaleTabs(host: Host): Promise<StaleTab[]> {
  const tabs = await chrome.tabs.query({});
  return host.ask((engine) =>
    tabs.flatMap((tab) => {
      const place = tabKeyOf(tab);
      return place && engine.overview(place).needsReload ? { place, title: tab.title ?? "" } : [];
    }),
  );
}
