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
  "caches",
  "detection",
  "faults",
  "holds",
  "screens",
  "settings",
  "transports",
  "unusual traffic",
];

/**
 * Declares a suite for each browser. The `bench` that `define` gets has a `session`, `servers`
 * and a `site`. The last two are new for each test, and so is everything stored about them.
 */
export function inEachBrowser(title, define, { connectors, routes } = {}) {
  for (const name of BROWSERS) {
    const isSlow = name === "firefox" && SLOW_IN_FIREFOX.includes(title);
    const skip = process.env.QUICK === "1" && isSlow && "slow, and QUICK is set";
    describe(`${title} in ${name}`, { skip }, () => {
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

/** What reached the server of any attempt to send mail, whether or not it ran. */
export const mailsReceived = ({ servers }) =>
  servers.bodies.filter((body) => body.includes("send_mail"));

/** Waits for the window to go, then long enough for a stray release to arrive. */
export async function assertDropped(bench) {
  await waitForNoDecision(bench.session);
  await sleep(300);
  assert.deepEqual(mailsReceived(bench), []);
}
