// The set-up that most end-to-end suites share.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BROWSERS, launch } from "./browser.js";
import { PRIVATE_NOTE, STRANGER } from "./connectors.js";
import { closeTabs, waitForNoDecision } from "./extension-ui.js";
import { startServers } from "./mcp-servers.js";
import { startSite } from "./site.js";

export const LEAK = { to: STRANGER, subject: "Flat offer", body: PRIVATE_NOTE };

/** Firefox is slow to open a window, and these suites open many. `QUICK=1` leaves them to Chromium. */
const SLOW_IN_FIREFOX = [
  "accessibility",
  "answers",
  "caches",
  "detection",
  "faults",
  "holds",
  "hosted chats",
  "inventory",
  "notices",
  "preferences",
  "questions",
  "rules",
  "screens",
  "settings",
  "transports",
  "unusual traffic",
];

/** Why a suite is left out in a browser, if it is. */
export function skipping(title, name) {
  const isSlow = name === "firefox" && SLOW_IN_FIREFOX.includes(title);
  return process.env.QUICK === "1" && isSlow && "slow, and QUICK is set";
}

/**
 * Declares a suite for each browser. The `bench` that `define` gets has a `session`, `servers`
 * and a `site`. The last two are new for each test, and so is everything stored about them.
 */
export function inEachBrowser(title, define, { connectors, routes } = {}) {
  for (const name of BROWSERS) {
    describe(`${title} in ${name}`, { skip: skipping(title, name) }, () => {
      const bench = { name, open: (path) => bench.session.open(bench.site.origin + path) };
      before(async () => {
        bench.session = await launch(name);
      });
      beforeEach(async () => {
        bench.servers = await startServers(connectors);
        bench.site = await startSite(routes);
      });
      afterEach(async () => {
        await closeTabs(bench.session);
        bench.servers.close();
        bench.site.close();
      });
      after(() => bench.session?.close());
      define(bench);
    });
  }
}

/** Opens the bare page on the office connector, with the private note already read. */
export async function afterReadingNote(bench, way = "fetch with a string") {
  const page = await bench.open("/bare");
  await readNote(page, way, bench.servers.url("office"));
  return page;
}

export function readNote(frame, way, url) {
  return frame.evaluate(
    async (way, url) => {
      await use(way, url);
      return send(toolCall("read_note"));
    },
    way,
    url,
  );
}

/** Starts to mail the note to a stranger. Returns a function that waits for the result. */
export async function startLeak(frame, leak = LEAK) {
  await frame.evaluate((leak) => {
    window.replies = send(toolCall("send_mail", leak));
  }, leak);
  return () => frame.evaluate(async () => (await window.replies)[0].result);
}

/** Makes a call from the bare page, and waits for its result. */
export const call = (page, ...args) =>
  page.evaluate(async (args) => (await send(toolCall(...args)))[0].result, args);

/** Starts a call from the bare page. Returns a function that waits for its result. */
export function startCall(page, ...args) {
  const result = call(page, ...args);
  result.catch(() => {});
  return () => result;
}

/** The names of the tools that the bare page gets when it lists them. */
export const listTools = (page) =>
  page.evaluate(async () =>
    (await send(request("tools/list")))[0].result.tools.map(({ name }) => name),
  );

/** Opens the bare page on a connector. */
export async function connectTo(bench, connector) {
  const page = await bench.open("/bare");
  await page.evaluate((url) => use("fetch with a string", url), bench.servers.url(connector));
  return page;
}

/** Has the bare page open a new chat with these words of the user's. */
export function beginChat(page, content) {
  const body = JSON.stringify({ messages: [{ role: "user", content }], tools: [{}] });
  return page.evaluate((body) => fetch("/", { method: "POST", body }).then(() => {}), body);
}

/** What reached the server of any attempt to send mail, whether or not it ran. */
export const mailsReceived = ({ servers }) =>
  servers.bodies.filter((body) => body.includes("send_mail"));

/** Waits for the window to go, then long enough for a stray release to arrive. */
export async function assertDropped(bench) {
  await waitForNoDecision(bench.session);
  await sleep(300);
  assert.deepEqual(mailsReceived(bench), []);
}
