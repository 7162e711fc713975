// Serves the extension's own pages, each according to how far a website can reach it.

import type { TabKey } from "../generated/types.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import { TRUSTED_PAGES } from "../shared/trusted-pages.ts";
import type {
  Reply,
  Request,
  Requests,
  TabRequests,
  TrustedRequests,
} from "../shared/ui-messages.ts";
import { tellTab } from "./announce.ts";
import type { Host } from "./host.ts";
import { runSample } from "./sample.ts";
import { openSelfTest } from "./self-test-window.ts";

type Handlers<Group extends Partial<Requests>> = {
  [Name in keyof Group & keyof Requests]: (
    takes: Requests[Name]["takes"],
  ) => Promise<Requests[Name]["gives"]>;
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
  const handlers = {
    ...(place && tabHandlers(host, place)),
    ...(isTrusted && trustedHandlers(host, request.place as TabKey)),
  };
  const handler = handlers[request.name] as ((takes: unknown) => Promise<unknown>) | undefined;
  if (!handler) return { error: `This page may not ask for ${request.name}` };
  try {
    const value = await handler(request.takes);
    return { value, labels: await host.ask((engine) => engine.connectorLabels()) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

function tabHandlers(host: Host, place: TabKey): Handlers<TabRequests> {
  return {
    overview: () => host.ask((engine) => engine.overview(place)),
    dismissNotices: () => host.run((engine) => engine.command(place, { type: "dismissNotices" })),
    async drawNotice({ height, reports }) {
      tellTab(place.tab, { type: "noticeHeight", height });
      await host.run((engine) => engine.command(place, { type: "noticesDrawn", reports }));
    },
    async openReport({ report }) {
      const query = new URLSearchParams({ place: JSON.stringify(place), report });
      await chrome.tabs.create({ url: `/report.html?${query}` });
    },
  };
}

function trustedHandlers(host: Host, place: TabKey): Handlers<TrustedRequests> {
  return {
    questions: () => host.ask((engine) => engine.questions()),
    answer: ({ id, answer }) => host.run((engine) => engine.answer(id, answer)),
    change: ({ site, change }) => host.run((engine) => engine.change(site, change)),
    changeGeneral: (change) => host.run((engine) => engine.changeGeneral(change)),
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
