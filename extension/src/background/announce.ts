// Tells the toolbar, the notice and the extension's open pages that there is something new.

import type { Overview } from "../generated/types.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import type { Announcement } from "../shared/ui-messages.ts";

const BADGE_COLOUR = "#b45309";

/** Nobody may be listening, and a tab may close at any moment. Neither is a fault. */
function ignore(): void {}

export function announceChange(): void {
  chrome.runtime.sendMessage({ type: "changed" } satisfies Announcement).catch(ignore);
}

export function tellTab(tab: number, announcement: Announcement): void {
  chrome.tabs.sendMessage(tab, announcement).catch(ignore);
}

export async function showOverview({ place, reports, badge }: Overview): Promise<void> {
  announceChange();
  const tabId = place.tab;
  // The tab may have moved on to another site.
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (tabKeyOf(tab)?.site !== place.site) return;
  chrome.action.setBadgeBackgroundColor({ tabId, color: BADGE_COLOUR }).catch(ignore);
  chrome.action.setBadgeText({ tabId, text: badge > 0 ? String(badge) : "" }).catch(ignore);
  tellTab(tabId, { type: "notice", shown: reports.some((report) => report.onNotice) });
}
