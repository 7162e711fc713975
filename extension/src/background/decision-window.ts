// Keeps one decision window open for as long as there is something to decide.

const SIZE = { width: 560, height: 740 };
const STORAGE_KEY = "decisionWindow";

/** The open window's id. Each change waits for the one before, so that two never open. */
let current: Promise<number | undefined> = chrome.storage.session
  .get<{ [STORAGE_KEY]?: number }>(STORAGE_KEY)
  .then((stored) => stored[STORAGE_KEY]);

export function showDecisionWindow(shown: boolean): void {
  current = current.then(async (id) => {
    if (shown === (id !== undefined)) return id;
    // Without a window the holds run out, and take their defaults.
    const next = await (id === undefined ? open() : close(id)).catch(() => undefined);
    await remember(next);
    return next;
  });
}

/** It may lie behind another window, or be minimised. */
export async function focusDecisionWindow(): Promise<void> {
  const id = await current;
  if (id !== undefined) await chrome.windows.update(id, { focused: true, state: "normal" });
}

/** Calls `listener` when the user closes the window. */
export function onDecisionWindowClosed(listener: () => void): void {
  chrome.windows.onRemoved.addListener((closed) => {
    current = current.then(async (id) => {
      if (id !== closed) return id;
      listener();
      await remember(undefined);
      return undefined;
    });
  });
}

async function open(): Promise<number | undefined> {
  const created = await chrome.windows.create({ url: "/decision.html", type: "popup", ...SIZE });
  return created?.id;
}

async function close(id: number): Promise<undefined> {
  await chrome.windows.remove(id);
}

/** A restarted worker must find the window that its predecessor left open. */
async function remember(id: number | undefined): Promise<void> {
  const { session } = chrome.storage;
  await (id === undefined ? session.remove(STORAGE_KEY) : session.set({ [STORAGE_KEY]: id })).catch(
    console.warn,
  );
}
