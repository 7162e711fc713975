// Stores what the engine hands over. Each value is JSON text that carries its own format version.

import type { Place, Shelf } from "../generated/types.ts";

export const SHELVES: Shelf[] = ["settings", "pins", "ledger", "managed"];
const PLACE_PREFIX = "place:";
/** Chromium answers for a policy only once it has asked the system, which can take seconds. */
const POLICY_PATIENCE = 2000;

/** Session storage never touches the disk. */
const areaOf = (shelf: Shelf) => chrome.storage[shelf === "ledger" ? "session" : "local"];

export async function loadShelf(shelf: Shelf): Promise<string | undefined> {
  if (shelf === "managed") return loadPolicy();
  const { [shelf]: stored } = await areaOf(shelf).get(shelf);
  return typeof stored === "string" ? stored : JSON.stringify(stored);
}

/** Firefox rejects where there is no policy. One that comes late is announced as a change. */
async function loadPolicy(): Promise<string> {
  const late = new Promise((resolve) => setTimeout(resolve, POLICY_PATIENCE, {}));
  return JSON.stringify(await Promise.race([chrome.storage.managed.get().catch(() => ({})), late]));
}

export function saveShelf(shelf: Shelf, json: string): Promise<void> {
  return areaOf(shelf).set({ [shelf]: json });
}

/** Copies what cannot be opened to where no later change will overwrite it. */
export async function setAside(shelf: Shelf, json: string): Promise<void> {
  if (shelf !== "settings" && shelf !== "pins") return;
  const { [shelf]: _, ...others } = await chrome.storage.local.get();
  if (Object.values(others).includes(json)) return;
  await chrome.storage.local.set({ [`unreadable:${shelf}:${new Date().toISOString()}`]: json });
}

/** A place holds private data, so it goes to session storage. */
export async function savePlace(place: Place, state: string | undefined): Promise<void> {
  const { session } = chrome.storage;
  const key = PLACE_PREFIX + JSON.stringify(place);
  if (state === undefined) return session.remove(key);
  // When there is no room, an unreadable state makes the next worker assume the worst. A stale
  // one would make it overlook all that was read since.
  await session.set({ [key]: state }).catch(() => session.set({ [key]: "" }));
}

export async function loadPlaces(): Promise<{ place: Place; state: string }[]> {
  return Object.entries(await chrome.storage.session.get())
    .filter(([key]) => key.startsWith(PLACE_PREFIX))
    .map(([key, state]) => ({
      place: JSON.parse(key.slice(PLACE_PREFIX.length)),
      state: String(state),
    }));
}
