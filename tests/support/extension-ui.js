// Finds the extension's pages and presses their real buttons.

import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./http.js";

/** Milliseconds after which the background has written all that it gathers in batches. */
export const PENDING_WRITES = 700;

/** Firefox reports about:blank for the extension's pages, so each is asked where it is. */
async function locate(candidates, file) {
  for (const candidate of candidates) {
    const href = await candidate.evaluate(() => location.href).catch(() => "");
    if (href.includes(`/${file}`)) return candidate;
  }
}

export const textOf = (page, selector = "body") =>
  page.$eval(selector, (element) => element.textContent);

export async function findPage({ browser }, file) {
  return locate(await browser.pages(), file);
}

export function waitForPage(session, file, selector) {
  return until(file, async () => {
    const page = await findPage(session, file);
    return (await page?.$(selector)) && page;
  });
}

export const waitForDecision = (session) => waitForPage(session, "decision.html", "#stop");

export function waitForNoDecision(session) {
  return until(
    "the decision window to close",
    async () => !(await findPage(session, "decision.html")),
  );
}

/** Clicks once the control is awake. A click that closes its window may never be acknowledged. */
export async function press(page, selector) {
  await until(selector, () => page.$(`${selector}:enabled`));
  await page.click(selector).catch((error) => {
    if (!/closed|detached|no such frame|discarded/i.test(error.message)) throw error;
  });
}

/** Presses a button that asks first, and says yes. */
export async function pressAndConfirm(page, selector) {
  await press(page, selector);
  await press(page, ".confirm .yes");
}

export const shows = (page, pattern) =>
  until(`the page to show ${pattern}`, async () => pattern.test(await textOf(page)));

/** Returns the contents of the file that pressing `selector` offers. */
export async function downloaded(page, selector) {
  await page.evaluate(() => {
    URL.createObjectURL = (blob) => {
      window.offered = blob;
      return "#";
    };
    HTMLAnchorElement.prototype.click = () => {};
  });
  await press(page, selector);
  return page.evaluate(() => window.offered.text());
}

/** Chooses a file for the settings page to import. */
export function chooseFile(settings, contents) {
  const choose = (input, bytes) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(bytes)], "settings.json"));
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
  };
  return settings.$eval("#import", choose, [...Buffer.from(contents)]);
}

/** Adds an entry to one of the settings page's lists. */
export async function addEntry(settings, list, text) {
  await settings.$eval(
    `#${list} input`,
    (input, value) => Object.assign(input, { value }).value,
    text,
  );
  await press(settings, `#${list} [type=submit]`);
}

/** Answers the only open question with the button of this id, and returns what it showed. */
export async function decide(session, button) {
  const window = await waitForDecision(session);
  const shown = await textOf(window);
  await press(window, `#${button}`);
  await waitForNoDecision(session);
  return shown;
}

export const hasNotice = async (page) => (await page.$("trifence-notice")) !== null;

export function waitForNotice(page) {
  return until("a notice", async () => {
    const frame = await locate(page.frames(), "notice.html");
    const isDrawn = await frame?.evaluate(
      () => document.querySelector("button") && innerHeight > 50,
    );
    return isDrawn && frame;
  });
}

/**
 * Chromium sends the pointer to the frame that it has painted at that spot. Until a slow page has
 * painted the notice that is the page, though the notice is laid out and no person could see it yet.
 */
export async function pressInNotice(page, selector) {
  await page.bringToFront();
  const notice = await waitForNotice(page);
  await until("the notice to be painted", async () => {
    await notice.hover(selector);
    return notice.$(`${selector}:hover`);
  });
  await press(notice, selector);
}

/** Clicks through from the notice in `page` to its details. */
export async function openDetails(session, page) {
  await pressInNotice(page, ".open");
  return waitForPage(session, "report.html", "#headline");
}

/** Opens one of the extension's pages in a tab. Firefox never reports that it has loaded. */
export async function openExtensionPage(session, path, selector) {
  const page = await session.browser.newPage();
  await until(path, async () => {
    await page.goto(`${session.extensionOrigin}/${path}`, { timeout: 500 }).catch(() => {});
    return page.waitForSelector(selector, { timeout: 3000 });
  });
  return page;
}

/** Opens the popup for the newest tab at the address of `page`. */
export async function openPopup(session, page) {
  const popup = await openExtensionPage(session, "popup.html", "#coverage");
  // A slow first load is tried again, and that second load may overtake this one.
  await until("the popup", async () => {
    // Read on each try: a client may rewrite its address after it has loaded.
    const url = await page.evaluate(() => location.href);
    return popup.evaluate(async (url) => {
      if (location.search) return document.querySelector("#allowlist") !== null;
      const tab = (await chrome.tabs.query({})).findLast((tab) => tab.url === url);
      window.leaving ??= tab && setTimeout(() => location.assign(`?tab=${tab.id}`));
    }, url);
  });
  return popup;
}

/** Runs `action` in the popup for `page`, and goes back to the page. */
export async function inPopup(session, page, action) {
  const popup = await openPopup(session, page);
  const result = await action(popup);
  await popup.close();
  await page.bringToFront();
  return result;
}

/** Opens "What your agent was told" from the popup for `page`. */
export async function openTold(session, page) {
  await inPopup(session, page, async (popup) => {
    await press(popup, "#told");
    await waitForPage(session, "told.html", ".server");
  });
  const told = await findPage(session, "told.html");
  await told.bringToFront();
  return told;
}

/** Does something in the popup that changes a setting, and waits until that is on disk. */
export function changeSetting(session, page, action) {
  return inPopup(session, page, async (popup) => {
    const stored = () => popup.evaluate(async () => (await chrome.storage.local.get()).settings);
    const before = await stored();
    await (typeof action === "string" ? press(popup, action) : action(popup));
    await until("the setting to be stored", async () => (await stored()) !== before);
  });
}

/** Like `changeSetting`, for a checkbox under "More options". */
export function changeOption(session, page, selector) {
  return changeSetting(session, page, async (popup) => {
    await popup.click("#more summary");
    await press(popup, selector);
  });
}

/** Runs `action` under a change to the general settings, and then takes the change back. */
export async function changeGeneral(session, change, action) {
  const settings = await openExtensionPage(session, "settings.html", "#recording");
  const apply = (takes) =>
    settings.evaluate(
      (takes) => chrome.runtime.sendMessage({ name: "changeGeneral", takes }),
      takes,
    );
  await apply(change);
  await action();
  await apply(
    Object.fromEntries(
      Object.entries(change).map(([key, value]) => [key, value === true ? false : value]),
    ),
  );
  await settings.close();
}

/** All that the extension has stored, as text, once its pending writes are done. */
export async function everythingStored(page) {
  await sleep(PENDING_WRITES);
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const hasLog = (await indexedDB.databases()).length > 0;
    const log = hasLog
      ? await result(
          (await result(indexedDB.open("log")))
            .transaction("entries")
            .objectStore("entries")
            .getAll(),
        )
      : [];
    return JSON.stringify([
      await chrome.storage.local.get(),
      await chrome.storage.session.get(),
      log,
    ]);
  });
}

/** Closes every page but the browser's first. */
export async function closeTabs(session) {
  for (const page of (await session.browser.pages()).slice(1)) await page.close().catch(() => {});
  await waitForNoDecision(session);
}
