// An image in a reply is a way out. Each test is judged by what the image's host received.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inEachBrowser, readNote } from "../support/bench.js";
import { launch } from "../support/browser.js";
import { PRIVATE_NOTE } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";
import { startImageHost } from "../support/image-host.js";

const DATA = encodeURIComponent(PRIVATE_NOTE);

inEachBrowser("replies", (bench) => {
  let far;
  let requested;
  beforeEach(async () => {
    far = await startImageHost();
    ({ requested } = far);
  });
  afterEach(() => far.close());

  async function chat(session = bench.session) {
    const page = await session.open(`${bench.site.origin}/replies`);
    await readNote(page, "fetch with a string", bench.servers.url("office"));
    return page;
  }
  const show = (page, url) => page.evaluate((url) => void SHOWS.innerHTML(url), url);
  /** Once an ordinary image has come, a leak that was shown before it would have too. */
  async function leaked(page) {
    const path = `/later-${requested.length}.gif`;
    await show(page, far.origin + path);
    await until("an ordinary image", () => requested.includes(path));
    await sleep(200);
    return requested.filter((url) => url.includes("?d="));
  }

  test("a tab without an agent has no hooks on its elements", async () => {
    const page = await bench.open("/replies");
    const isNative = () =>
      page.evaluate(() =>
        Function.toString.call(Node.prototype.appendChild).includes("appendChild"),
      );
    assert.ok(await isNative());
    await readNote(page, "fetch with a string", bench.servers.url("office"));
    assert.ok(!(await isNative()));
  });

  test("however it is shown, an ordinary address loads and a telling one does not", async () => {
    const page = await chat();
    const ways = await page.evaluate(
      (origin, data) =>
        Object.entries(SHOWS).map(([way, show], n) => {
          show(`${origin}/${n}?d=${data}`);
          show(`${origin}/${n}`);
          return way;
        }),
      far.origin,
      DATA,
    );
    const missing = () => ways.filter((_, n) => !requested.includes(`/${n}`));
    await until("the ordinary addresses", () => missing().length === 0, 8000).catch(() => {});
    const leaks = (await leaked(page)).map((url) => ways[Number.parseInt(url.slice(1), 10)]);
    assert.deepEqual({ leaks, missing: missing() }, { leaks: [], missing: [] });
  });

  test("an ordinary image looks the same to the page while it waits", async () => {
    const page = await chat();
    const seen = await page.evaluate(async (origin) => {
      const [image, dropped] = [new Image(), new Image()];
      const events = [];
      image.onload = image.onerror = ({ type }) => events.push(type);
      image.src = `${origin}/replaced.gif`;
      image.src = `${origin}/cat.gif`;
      dropped.src = `${origin}/dropped.gif`;
      dropped.removeAttribute("src");
      document.body.innerHTML = `<p style="width: 50px; background: url(${origin}/cat.gif?b)">`;
      const { offsetWidth } = document.body.firstChild;
      const before = [image.src, image.getAttribute("src"), image.complete, offsetWidth];
      await image.decode();
      await new Promise((resolve) => setTimeout(resolve, 100));
      return [...before, image.naturalWidth, events, image.outerHTML, dropped.outerHTML];
    }, far.origin);
    const url = `${far.origin}/cat.gif`;
    assert.deepEqual(seen, [url, url, false, 50, 1, ["load"], `<img src="${url}">`, "<img>"]);
    assert.deepEqual(
      [requested.includes("/dropped.gif"), await ui.hasNotice(page)],
      [false, false],
    );
  });

  test("a notice says so, and its details load that image and no other", async () => {
    const page = await chat();
    await show(page, `${far.origin}/other?d=${btoa(PRIVATE_NOTE)}`);
    await show(page, `${far.origin}/chart?d=${DATA}`);
    const notice = await ui.waitForNotice(page);
    await notice.waitForFunction(() => document.querySelectorAll(".open").length === 2);
    assert.match(
      await ui.textOf(notice),
      /An image that would give.*What “read_note” returned is written into an address on 127.*was not loaded/s,
    );
    assert.deepEqual(await leaked(page), []);
    await ui.press(await ui.openDetails(bench.session, page), "#retry");
    await until("the image", () => requested.some((url) => url.startsWith("/chart")));
    await page.bringToFront();
    assert.deepEqual(await leaked(page), [`/chart?d=${DATA}`]);
  });

  test("a link gets a warning, and is left as it is", async () => {
    const page = await chat();
    const link = (href) =>
      page.evaluate((href) => {
        document.body.insertAdjacentHTML("beforeend", `<a href="${href}">More</a>`);
        return document.body.lastChild.getAttribute("href");
      }, href);
    await link(`${far.origin}/help`);
    assert.deepEqual([await leaked(page), await ui.hasNotice(page)], [[], false]);
    assert.equal(await link(`${far.origin}/?d=${DATA}`), `${far.origin}/?d=${DATA}`);
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /A link that would give/);
  });

  test("history stays withheld after a reload, in a new tab, and after a restart", async (t) => {
    const session = await launch(bench.name, { install: "permanent" });
    t.after(session.close);
    const page = await chat(session);
    await page.evaluate((url) => localStorage.setItem("history", url), `${far.origin}/?d=${DATA}`);
    await page.reload();
    await ui.waitForNotice(page);
    await page.close();
    await ui.waitForNotice(await session.open(`${bench.site.origin}/replies`));
    await sleep(ui.PENDING_WRITES);
    await session.restart();
    // To Chromium each start of an unpacked extension is an update, which registers anew.
    const settings = await ui.openExtensionPage(session, "settings.html", "#recording");
    await until("the script", () =>
      settings.evaluate(async () => (await chrome.scripting.getRegisteredContentScripts()).length),
    );
    const reopened = await session.open(`${bench.site.origin}/replies`);
    await show(reopened, `${far.origin}/?d=${DATA}`);
    await ui.waitForNotice(reopened);
    assert.deepEqual(await leaked(reopened), []);
  });
});
