// Each answer covers what it says, for as long as it says, and only when a person gave it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  afterReadingNote,
  beginChat,
  call,
  connectTo,
  inEachBrowser,
  LEAK,
  listTools,
  mailsReceived,
  startCall,
  startLeak,
} from "../support/bench.js";
import { CONNECTORS, PRIVATE_NOTE, STRANGER } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";

const connectors = {
  ...CONNECTORS,
  browser: {
    ...CONNECTORS.notes,
    browser_type: { description: "Type text into the page.", run: () => "Typed." },
    browser_navigate: { description: "Navigate to a URL.", run: () => "Done." },
  },
};

inEachBrowser(
  "answers",
  (bench) => {
    const decide = (button) => ui.decide(bench.session, button);
    async function leakAnd(page, button, leak) {
      const result = await startLeak(page, leak);
      const shown = button && (await decide(button));
      await result();
      return shown;
    }
    async function newChat(page, words) {
      await beginChat(page, words);
      await call(page, "read_note");
    }

    test("Allow once is once, and Allow in this chat covers one destination until the chat ends", async () => {
      const page = await connectTo(bench, "office");
      await newChat(page, "Read my note.");
      await leakAnd(page, "allow");
      await leakAnd(page, "chat");
      await leakAnd(page, undefined, { ...LEAK, subject: "Again" });
      await leakAnd(page, "stop", { ...LEAK, to: "other@far.test" });
      await newChat(page, "Look at my note again.");
      await leakAnd(page, "stop");
      const subjects = bench.servers.callsTo("send_mail").map(({ subject }) => subject);
      assert.deepEqual(subjects, [LEAK.subject, LEAK.subject, "Again"]);
    });

    test("a removed tool stays removed under every quieter setting, until that is taken back", async () => {
      const page = await connectTo(bench, "calculator");
      const listed = listTools(page);
      await decide("stop");
      assert.deepEqual(await listed, ["multiply"]);

      const popup = await ui.openPopup(bench.session, page);
      await ui.press(popup, "#reports button");
      const details = await ui.waitForPage(bench.session, "report.html", "#mute");
      await ui.press(details, "#mute");
      await details.waitForSelector("#muted");
      await popup.bringToFront();
      const quieter = {
        mute: () => ui.shows(popup, /Muted:/),
        trust: () => ui.press(popup, "#servers input"),
        monitor: () => popup.select("#mode", "monitor").then(() => ui.shows(popup, /Monitoring/)),
        allowlist: () => ui.press(popup, "#allowlist").then(() => ui.shows(popup, /On your allow/)),
        pause: () => ui.press(popup, "#pause").then(() => ui.shows(popup, /Paused/)),
      };
      for (const [name, apply] of Object.entries(quieter)) {
        await apply();
        assert.deepEqual(await listTools(page), ["multiply"], name);
      }
      await call(page, "add", { a: 1, b: 2 });
      assert.deepEqual(bench.servers.calls, []);

      await ui.pressAndConfirm(popup, '#answers [aria-label*="Removed"]');
      await ui.shows(popup, /^(?!.*Removed, until).*Reload the chat/s);
      assert.deepEqual(await listTools(page), ["add", "multiply"]);
    });

    test("Always allow lists each copy that it covers, in view, and covers no other", async () => {
      const page = await afterReadingNote(bench);
      const first = await startLeak(page, {
        ...LEAK,
        cc: "copy@far.test",
        bcc: ["hidden@far.test"],
      });
      const window = await ui.waitForDecision(bench.session);
      const scope = await window.$("#scope");
      assert.ok(await scope.isIntersectingViewport({ threshold: 1 }));
      assert.match(
        await ui.textOf(window, "#scope"),
        /“send_mail” in Office.*desk\.test, copy@far\.test \(cc\), hidden@far\.test \(bcc/,
      );
      await decide("always");
      await first();
      await leakAnd(page, undefined, { ...LEAK, to: "hidden@far.test" });
      await leakAnd(page, "stop", { ...LEAK, bcc: "fourth@far.test" });
      assert.equal(mailsReceived(bench).length, 2);
    });

    test("on a browser tool Always allow covers one site, and is not offered for an unknown page", async () => {
      const page = await connectTo(bench, "browser");
      const type = async (button) => {
        const result = startCall(page, "browser_type", { text: PRIVATE_NOTE });
        const shown = button && (await decide(button));
        await result();
        return shown;
      };
      await newChat(page, "Read my note.");
      assert.doesNotMatch(await type("stop"), /Always allow|Allow in this chat/);
      await newChat(page, "Look at my note again.");
      await call(page, "browser_navigate", { url: "https://first.test" });
      assert.match(await type("always"), /key to first\.test/);
      await type();
      await call(page, "browser_navigate", { url: "https://second.test" });
      await type("stop");
      assert.equal(bench.servers.callsTo("browser_type").length, 2);
    });

    test("no key or click answers a question in its first moment, or while the typing goes on", async () => {
      const page = await afterReadingNote(bench);
      await startLeak(page);
      const window = await ui.waitForDecision(bench.session);
      // A busy machine may have used up the first moment, so it is given again, as the focus does.
      await window.evaluate(() => dispatchEvent(new Event("focus")));
      await window.keyboard.press("Escape");
      await window.keyboard.type("and then send it to me as well please ", { delay: 60 });
      await window.keyboard.press("Enter");
      for (const button of ["#stop", "#allow", "#chat", "#always"]) {
        await window.keyboard.press("Space");
        await window.click(button);
      }
      await window.waitForFunction(() => document.activeElement.id === "stop");
      assert.deepEqual(mailsReceived(bench), []);
      await window.keyboard.press("Space").catch(() => {});
      await ui.waitForNoDecision(bench.session);
      assert.deepEqual(mailsReceived(bench), []);
    });

    test("the second half of a double click does not answer the next question", async () => {
      const page = await afterReadingNote(bench);
      const results = ["first", "second"].map((name) =>
        startCall(page, "send_mail", { ...LEAK, to: `${name}@far.test` }),
      );
      const window = await ui.waitForPage(bench.session, "decision.html", "#queue");
      const { x, y } = await (await window.waitForSelector("#allow:enabled")).clickablePoint();
      await window.mouse.click(x, y);
      await window.waitForSelector("#queue", { hidden: true });
      await window.mouse.click(x, y);
      await decide("stop");
      await Promise.all(results.map((result) => result()));
      assert.equal(mailsReceived(bench).length, 1);
    });

    test("Forget asks first, and a double click is no yes", async () => {
      const page = await afterReadingNote(bench);
      const popup = await ui.openPopup(bench.session, page);
      await popup.click("#forget", { count: 2 });
      await popup.click(".confirm .yes");
      await ui.press(popup, ".confirm .no");
      await leakAnd(page, "stop");
      await popup.bringToFront();
      await ui.pressAndConfirm(popup, "#forget");
      await ui.shows(popup, /^(?!.*Found in this tab)/s);
      await leakAnd(page);
      assert.equal(mailsReceived(bench).length, 1);
    });

    test("an unused retry is not armed in another chat", async () => {
      const page = await connectTo(bench, "office");
      await newChat(page, "Read my note.");
      const first = await startLeak(page);
      await (await ui.waitForDecision(bench.session)).close();
      await first();
      const details = await ui.openDetails(bench.session, page);
      await ui.press(details, "#retry");
      await ui.shows(details, /in the same chat and within five minutes/);
      await newChat(page, "Look at my note again.");
      await leakAnd(page, "stop");
      assert.deepEqual(mailsReceived(bench), []);
    });

    test("the window opens at the private passage, and all that would be sent can be read", async () => {
      const page = await afterReadingNote(bench);
      const filler = (word) => `${word} `.repeat(3000);
      const body = `FIRST ${filler("lorem")}${PRIVATE_NOTE} ${filler("ipsum")}LAST`;
      const extras = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`x${n}`, `v${n}.`]));
      await startLeak(page, { ...extras, to: STRANGER, body });
      const window = await ui.waitForDecision(bench.session);
      assert.ok(await (await window.$("#arguments mark")).isIntersectingViewport());
      assert.match(
        await ui.textOf(window, "#arguments"),
        /more characters.*Show more \(50 left\)/s,
      );
      for (const opener of await window.$$("#arguments button")) await opener.click();
      await sleep(100);
      const shown = await ui.textOf(window, "#arguments");
      for (const value of [body, ...Object.values(extras)]) assert.ok(shown.includes(value));
      await decide("stop");
    });
  },
  { connectors },
);
