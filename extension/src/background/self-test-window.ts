// The window that guides a self-test. There is one at a time, and its test lasts as long as it does.

import type { TabKey } from "../generated/types.ts";
import type { Host } from "./host.ts";

const KEY = "selfTestWindow";

interface Opened {
  id: number;
  place: TabKey;
}

async function opened(): Promise<Opened | undefined> {
  return (await chrome.storage.session.get<{ [KEY]?: Opened }>(KEY))[KEY];
}

/** Brings the tab's test forward, or starts one in place of any other. */
export async function openSelfTest(host: Host, place: TabKey): Promise<void> {
  const earlier = await opened();
  if (earlier?.place.tab === place.tab && earlier.place.site === place.site) {
    await chrome.windows.update(earlier.id, { focused: true });
    return;
  }
  if (earlier) {
    await endSelfTest(host, earlier.id);
    await chrome.windows.remove(earlier.id);
  }
  await host.run((engine) => engine.startSelfTest(place));
  const url = `/self-test.html?${new URLSearchParams({ place: JSON.stringify(place) })}`;
  const created = await chrome.windows.create({ url, type: "popup", width: 480, height: 760 });
  await chrome.storage.session.set({ [KEY]: { id: created?.id, place } });
}

/** For any window that has closed. */
export async function endSelfTest(host: Host, window: number): Promise<void> {
  const earlier = await opened();
  if (earlier?.id !== window) return;
  await chrome.storage.session.remove(KEY);
  await host.run((engine) => engine.endSelfTest(earlier.place));
}
