// Puts the script that guards images and links into the pages that have an agent, and no others.

const SCRIPT = "replies.js";

/** Each change waits for the one before, because an id can be registered only once. */
let registering: Promise<unknown> = Promise.resolve();

/** A frame may close or navigate at any moment, and that is no fault. */
export async function guardFrame(tabId: number, frameId: number, url?: string): Promise<void> {
  void guardSite(url, false);
  const target = { tabId, frameIds: [frameId] };
  await chrome.scripting
    .executeScript({ target, files: [SCRIPT], world: "MAIN", injectImmediately: true })
    .catch(() => {});
}

/**
 * A chat shows its history before it speaks to any connector, so after a reload the script must be
 * there from the start. `isLasting` keeps it there once the browser has been closed.
 */
export function guardSite(url: string | undefined, isLasting: boolean): Promise<unknown> {
  const site = URL.parse(url ?? "");
  if (!site?.protocol.startsWith("http")) return registering;
  // Firefox has no ports in its patterns.
  const host = location.protocol === "moz-extension:" ? site.hostname : site.host;
  const id = `${site.protocol}//${host}/*`;
  const register = async () => {
    const [known] = await chrome.scripting.getRegisteredContentScripts({ ids: [id] });
    if (known && (known.persistAcrossSessions || !isLasting)) return;
    const script: chrome.scripting.RegisteredContentScript = {
      id,
      matches: [id],
      js: [SCRIPT],
      world: "MAIN",
      runAt: "document_start",
      allFrames: true,
      persistAcrossSessions: isLasting,
    };
    await chrome.scripting[known ? "updateContentScripts" : "registerContentScripts"]([script]);
  };
  registering = registering.then(register).catch(console.warn);
  return registering;
}
