// Stores what the engine hands over. Each value is JSON text that carries its own format version.

import type { StoreKey, TabKey } from "../generated/types.ts";

export const STORE_KEYS: StoreKey[] = ["settings", "pins", "ledger", "managed"];
const SESSION_PREFIX = "place:";
/** Chromium answers for a policy only once it has asked the system, which can take seconds. */
const POLICY_PATIENCE = 2000;

/** Session storage never touches the disk. */
const areaOf = (key: StoreKey) => chrome.storage[key === "ledger" ? "session" : "local"];

export async function loadStored(key: StoreKey): Promise<string | undefined> {
  if (key === "managed") return loadPolicy();
  const { [key]: stored } = await areaOf(key).get(key);
  return typeof stored === "string" ? stored : JSON.stringify(stored);
}

/** Firefox rejects where there is no policy. One that comes late is announced as a change. */
async function loadPolicy(): Promise<string> {
  const late = new Promise((resolve) => setTimeout(resolve, POLICY_PATIENCE, {}));
  return JSON.stringify(await Promise.race([chrome.storage.managed.get().catch(() => ({})), late]));
}

export function store(key: StoreKey, json: string): Promise<void> {
  return areaOf(key).set({ [key]: json });
}

/** Copies what cannot be opened to where no later change will overwrite it. */
export async function setAside(key: StoreKey, json: string): Promise<void> {
  if (key !== "settings" && key !== "pins") return;
  const { [key]: _, ...others } = await chrome.storage.local.get();
  if (Object.values(others).includes(json)) return;
  await chrome.storage.local.set({ [`unreadable:${key}:${new Date().toISOString()}`]: json });
}

/** A session holds private data, so it goes to session storage. */
export async function saveSession(tabKey: TabKey, state: string | undefined): Promise<void> {
  const { session } = chrome.storage;
  const key = SESSION_PREFIX + JSON.stringify(tabKey);
  if (state === undefined) return session.remove(key);
  // When there is no room, an unreadable state makes the next worker assume the worst. A stale
  // one would make it overlook all that was read since.
  await session.set({ [key]: state }).catch(() => session.set({ [key]: "" }));
}

export async function loadSessions(): Promise<{ tabKey: TabKey; state: string }[]> {
  return Object.entries(await chrome.storage.session.get())
    .filter(([key]) => key.startsWith(SESSION_PREFIX))
    .map(([key, state]) => ({
      tabKey: JSON.parse(key.slice(SESSION_PREFIX.length)),
      state: String(state),
    }));
}
