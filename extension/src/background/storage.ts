// Stores what the engine hands over. Each value is JSON text that carries its own format version.

import type { StoreKey } from "../generated/types.ts";

export const STORE_KEYS: StoreKey[] = ["settings", "pins", "ledger", "managed"];
/** Chromium answers for a policy only once it has asked the system, which can take seconds. */
const POLICY_PATIENCE = 2000;
/** For some seconds after an installation it says that there is none. */
const FIRST_POLICY_PATIENCE = 10_000;
const POLL = 200;

/** Session storage never touches the disk. */
const areaOf = (key: StoreKey) => chrome.storage[key === "ledger" ? "session" : "local"];

export async function loadStored(key: StoreKey): Promise<string | undefined> {
  if (key === "managed") return loadPolicy();
  const { [key]: stored } = await areaOf(key).get(key);
  return typeof stored === "string" ? stored : JSON.stringify(stored);
}

/**
 * No call may get ahead of a policy where there has been one, or where an administrator has just
 * installed Trifence. Elsewhere, one that comes late is announced as a change.
 */
async function loadPolicy(): Promise<string> {
  // Firefox rejects where there is none.
  const read = () => chrome.storage.managed.get().catch(() => ({}));
  const [{ hasPolicy }, { installType }] = await Promise.all([
    chrome.storage.local.get("hasPolicy"),
    chrome.management.getSelf(),
  ]);
  const isSet = (policy: object) => Object.keys(policy).length > 0;
  const isNewlyForced = installType === "admin" && hasPolicy === undefined;
  let policy = await (hasPolicy || isNewlyForced
    ? read()
    : Promise.race([read(), after(POLICY_PATIENCE)]));
  const deadline = Date.now() + FIRST_POLICY_PATIENCE;
  while (isNewlyForced && !isSet(policy) && Date.now() < deadline)
    policy = await after(POLL).then(read);
  if (isNewlyForced || isSet(policy) !== !!hasPolicy)
    await chrome.storage.local.set({ hasPolicy: isSet(policy) });
  return JSON.stringify(policy);
}

const after = (delay: number) => new Promise<object>((resolve) => setTimeout(resolve, delay, {}));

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
