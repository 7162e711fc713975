// How a hold ends. Only the user's own yes, given in time, may send a call.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterReadingNote,
  assertDropped,
  inEachBrowser,
  LEAK,
  mailsReceived,
  startLeak,
} from "../support/bench.js";
import * as ui from "../support/extension-ui.js";

/** Holds a call from an SDK page. The page can then end it through `stop` or `client`. */
async function holdSdkCall(bench, path, route) {
  const page = await bench.open(path);
  await page.evaluate(
    async (url, leak) => {
      window.client = await connect(url);
      window.stop = new AbortController();
      await client.callTool({ name: "read_note", arguments: {} });
      const options = { signal: window.stop.signal };
      const rest = location.pathname === "/sdk-1" ? [undefined, options] : [options];
      client.callTool({ name: "send_mail", arguments: leak }, ...rest).catch(() => {});
    },
    bench.servers.url("office", route),
    LEAK,
  );
  await ui.waitForDecision(bench.session);
  return page;
}

inEachBrowser("holds", (bench) => {
  test("Block has the focus, Allow wakes late and ignores scripts, and Escape blocks", async () => {
    const result = await startLeak(await afterReadingNote(bench));
    const window = await ui.waitForDecision(bench.session);
    const wakesAfter = await window.evaluate(async () => {
      const allow = document.querySelector("#allow");
      const start = performance.now();
      dispatchEvent(new Event("focus"));
      do await new Promise((resolve) => setTimeout(resolve, 20));
      while (allow.disabled);
      allow.click();
      return performance.now() - start;
    });
    assert.ok(wakesAfter > 900, `Allow woke after ${wakesAfter} ms`);
    await window.waitForFunction(() => document.activeElement.textContent === "Block");
    await window.keyboard.down("Escape").catch(() => {});
    assert.equal((await result()).isError, true);
    await assertDropped(bench);
  });

  for (const [path, route] of [
    ["/sdk-1", "session"],
    ["/sdk-1", "sse"],
    ["/sdk-1", "ws"],
    ["/sdk-2", "mcp"],
  ]) {
    test(`a call that ${path.slice(1)} cancels or hangs up on over ${route} is never sent`, async () => {
      await (await holdSdkCall(bench, path, route)).evaluate(() => window.stop.abort());
      await assertDropped(bench);
      await (await holdSdkCall(bench, path, route)).evaluate(() => client.close());
      await assertDropped(bench);
    });
  }

  test("an XMLHttpRequest that times out while held is never sent", async () => {
    const page = await afterReadingNote(bench);
    const event = page.evaluate(
      (url, leak) => {
        const xhr = Object.assign(new XMLHttpRequest(), { timeout: 3000 });
        xhr.open("POST", url);
        xhr.send(JSON.stringify(toolCall("send_mail", leak)));
        return new Promise((resolve) =>
          xhr.addEventListener("timeout", ({ type }) => resolve(type)),
        );
      },
      bench.servers.url("office"),
      LEAK,
    );
    await ui.waitForDecision(bench.session);
    assert.equal(await event, "timeout");
    await assertDropped(bench);
  });

  test("leaving the page drops its hold", async () => {
    const page = await afterReadingNote(bench);
    await startLeak(page);
    await ui.waitForDecision(bench.session);
    await page.goto(`${bench.site.origin}/bare?elsewhere`);
    await assertDropped(bench);
  });

  test("closing the window blocks, and the notice leads to one identical retry", async () => {
    const page = await afterReadingNote(bench);
    const first = await startLeak(page);
    await (await ui.waitForDecision(bench.session)).close();
    assert.equal((await first()).isError, true);
    await assertDropped(bench);

    const details = await ui.openDetails(bench.session, page);
    await ui.press(details, "#retry");
    await details.waitForSelector("#retry", { hidden: true });
    assert.equal((await (await startLeak(page))()).isError, undefined);
    const third = await startLeak(page);
    await ui.decide(bench.session, "stop");
    assert.equal((await third()).isError, true);
    assert.equal(mailsReceived(bench).length, 1);
  });

  test("silence blocks after 50 seconds, before a client would give up", async () => {
    const page = await afterReadingNote(bench);
    const start = Date.now();
    const { content } = await (await startLeak(page))();
    const waited = Date.now() - start;
    assert.ok(waited >= 49_900 && waited < 55_000, `waited ${waited} ms`);
    assert.match(content[0].text, /did not approve it in time/);
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /allow one retry/);
    await assertDropped(bench);
  });

  test("several holds share one window, and each gets its own answer", async () => {
    const page = await afterReadingNote(bench);
    const results = page.evaluate((leak) => {
      const mail = (to) => send(toolCall("send_mail", { ...leak, to }));
      return Promise.all([mail("first@far.test"), mail("second@far.test")]);
    }, LEAK);
    const window = await ui.waitForDecision(bench.session);
    await window.waitForFunction(() =>
      document.body.textContent.includes("2 questions are waiting"),
    );
    await ui.press(window, "#stop");
    await window.waitForSelector("#queue", { hidden: true });
    await ui.decide(bench.session, "allow");
    await results;
    assert.deepEqual(
      bench.servers.callsTo("send_mail").map(({ to }) => to),
      ["second@far.test"],
    );
  });

  test("a stopped worker blocks what it held, and its successor remembers the chat", async () => {
    const page = await afterReadingNote(bench);
    const first = await startLeak(page);
    await ui.waitForDecision(bench.session);
    await bench.session.stopWorker();
    assert.equal((await first()).isError, true);
    await assertDropped(bench);
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /gave no answer/);

    await page.reload();
    await page.evaluate((url) => use("fetch with a string", url), bench.servers.url("office"));
    await startLeak(page);
    assert.match(await ui.decide(bench.session, "stop"), /read_note/);
    await assertDropped(bench);
  });

  test("a page cannot answer through the notice, which is within its reach", async () => {
    const page = await afterReadingNote(bench);
    await page.evaluate(() => send(toolCall("search_notes")));
    const notice = await ui.waitForNotice(page);
    await startLeak(page);
    const window = await ui.waitForDecision(bench.session);
    const ask = (message) => chrome.runtime.sendMessage(message);
    const {
      value: [question],
    } = await window.evaluate(ask, { name: "questions", takes: {} });
    const reply = await notice.evaluate(ask, {
      name: "answer",
      takes: { ids: [question.id], answer: "allow" },
    });
    assert.match(reply.error, /may not ask/);
    await ui.decide(bench.session, "stop");
    await assertDropped(bench);
  });

  // This one comes last, because it leaves the browser without the extension.
  test("removing the extension fails the held call, and later calls work", async () => {
    const page = await afterReadingNote(bench);
    const held = await startLeak(page);
    await ui.waitForDecision(bench.session);
    await bench.session.uninstall();
    assert.equal((await held()).isError, true);
    const [{ result }] = await page.evaluate(() => send(toolCall("read_mail")));
    assert.match(result.content[0].text, /Paperwork/);
    assert.deepEqual(mailsReceived(bench), []);
  });
});
