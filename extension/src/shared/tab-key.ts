import type { TabKey } from "../generated/types.ts";
import type { Announcement } from "./ui-messages.ts";

/** The site in a tab: its top-level origin, as the browser reports it. */
export function tabKeyOf(tab: chrome.tabs.Tab | undefined, url = tab?.url): TabKey | undefined {
  const page = URL.parse(url ?? "");
  if (tab?.id === undefined || !page) return undefined;
  // Local files have no origin of their own, and count as one site.
  const site = page.origin === "null" ? page.protocol : page.origin;
  return { tab: tab.id, site, incognito: tab.incognito };
}

/** A tab that is older than the installation has no relay to answer. */
export function isHooked(tab: number): Promise<boolean> {
  const probe = chrome.tabs.sendMessage(tab, { type: "probe" } satisfies Announcement, {
    frameId: 0,
  });
  return probe.then(
    (answer) => answer === true,
    () => false,
  );
}
