// Tells the toolbar, the notice and the extension's open pages that there is something new.

import type { TabStatus } from "../generated/types.ts";
import { tabKeyOf } from "../shared/tab-key.ts";
import type { Announcement } from "../shared/ui-messages.ts";

const COUNT_COLOUR = "#b45309";
const QUESTION_COLOUR = "#b42318";

/** Nobody may be listening, and a tab may close at any moment. Neither is a fault. */
function ignore(): void {}

export function announceChange(): void {
  chrome.runtime.sendMessage({ type: "changed" } satisfies Announcement).catch(ignore);
}

export function tellTab(tab: number, announcement: Announcement): void {
  chrome.tabs.sendMessage(tab, announcement).catch(ignore);
}

export async function showStatus(status: TabStatus): Promise<void> {
  const { place, reports, badge, waiting, withdrawsTools } = status;
  announceChange();
  const tabId = place.tab;
  // The tab may have moved on to another site.
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (tabKeyOf(tab)?.site !== place.site) return;
  const [text, color, title] =
    waiting > 0
      ? ["?", QUESTION_COLOUR, chrome.i18n.getMessage("waiting_title")]
      : [badge > 0 ? String(badge) : "", COUNT_COLOUR, chrome.i18n.getMessage("name")];
  chrome.action.setBadgeBackgroundColor({ tabId, color }).catch(ignore);
  chrome.action.setBadgeText({ tabId, text }).catch(ignore);
  chrome.action.setTitle({ tabId, title }).catch(ignore);
  tellTab(tabId, { type: "notice", shown: waiting > 0 || reports.some((it) => it.onNotice) });
  tellTab(tabId, { type: "withdrawTools", on: withdrawsTools });
}
