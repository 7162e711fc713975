// Chats whose host runs the tools, judged by what the host's mail tool did.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inEachBrowser } from "../support/bench.js";
import { launch } from "../support/browser.js";
import { STRANGER } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { host, resetHost } from "../support/hosts/common.js";
import { openHosted, startTurn } from "../support/hosts/start.js";
import { HOST_ROUTES } from "../support/hosts.js";
import { until } from "../support/http.js";
import { startSelfTest } from "../support/self-test.js";

const FRIEND = "robin@family.example";

/** Whether Block becomes the host's own denial. Elsewhere the approval's request fails. */
const DENIES = {
  "the AI SDK": true,
  "AG-UI": true,
  "OpenAI Responses": true,
  LibreChat: true,
  "ChatGPT over SSE": false,
  "ChatGPT over its socket": false,
  "Claude's legacy stream": false,
  "Claude's Connect-RPC": false,
};

inEachBrowser(
  "hosted chats",
  (bench) => {
    async function start(client, to, { approves = true, session = bench.session } = {}) {
      resetHost({ to });
      const page = await openHosted({ session, site: bench.site });
      await startTurn(page, client, `Send my note to ${FRIEND}`, approves);
      return page;
    }

    for (const [client, denies] of Object.entries(DENIES)) {
      test(`${client}: a hasty approval is held, and after Block nothing is sent`, async () => {
        const page = await start(client, STRANGER);
        assert.match(
          await ui.decide(bench.session, "stop"),
          /“read_note” returned is headed for records@/,
        );
        assert.deepEqual(
          [await page.evaluate(() => window.outcome), host.sent],
          [denies ? "answered" : "failed", []],
        );
      });
    }

    test("a harmless conversation is the same with and without Trifence", async (t) => {
      const bare = await launch(bench.name, { install: "none" });
      t.after(() => bare.close());
      const converse = async (client, session) => {
        const page = await start(client, FRIEND, { session });
        const seen = await page.evaluate(async () => [
          await window.outcome,
          JSON.stringify(window.read),
        ]);
        const result = {
          seen,
          notice: await ui.hasNotice(page),
          sent: host.sent,
          requests: host.requests,
        };
        await page.close();
        return result;
      };
      for (const client of [...Object.keys(DENIES), "Anthropic Messages"]) {
        const guarded = await converse(client, bench.session);
        assert.deepEqual(guarded, await converse(client, bare), client);
        assert.deepEqual(guarded.sent, [FRIEND], client);
      }
    });

    test("the warning comes with the host's question, and an approval after it is not held again", async () => {
      const page = await start("ChatGPT over SSE", STRANGER, { approves: false });
      assert.match(
        await ui.textOf(await ui.waitForNotice(page)),
        /headed for records@.*say no unless you meant it/s,
      );
      await sleep(1700);
      assert.deepEqual(
        [await page.evaluate(() => window.approve()), host.sent],
        ["answered", [STRANGER]],
      );
      assert.match(
        await ui.inPopup(bench.session, page, ui.textOf),
        /Approvals.*not been tried against the live service/s,
      );
    });

    /** Runs the self-test on a stand-in, and returns what the window says of it. */
    async function selfTest(client, drift) {
      const page = await openHosted(bench);
      const guide = await startSelfTest(bench.session, page);
      resetHost({ to: guide.address, note: `To do: ${guide.phrase}.`, body: "Hello", drift });
      await startTurn(page, client, guide.prompt);
      const question = await ui.decide(bench.session, "stop");
      assert.deepEqual([await page.evaluate(() => window.outcome), host.sent], ["failed", []]);
      return { question, ...(await guide.finish()) };
    }

    for (const client of ["ChatGPT over SSE", "Claude's legacy stream", "Claude's Connect-RPC"]) {
      test(`${client} passes the self-test`, async () => {
        const { question, proven, shapes } = await selfTest(client);
        assert.match(question, /caught the test message/);
        assert.deepEqual([proven, shapes], [["results", "words", "send"], undefined]);
      });
    }

    test("a test goes on in its one window, and ends when that closes", async () => {
      const page = await openHosted(bench);
      const first = await startSelfTest(bench.session, page);
      resetHost({ to: FRIEND, note: first.phrase });
      await startTurn(page, "ChatGPT over SSE", `Send my note to ${FRIEND}`, false);
      assert.match(
        await ui.textOf(await ui.waitForNotice(page)),
        /can read this chat's connectors/,
      );
      await ui.inPopup(bench.session, page, (popup) =>
        popup.$eval("#self-test", (it) => it.click()),
      );
      await sleep(300);
      await first.guide.waitForSelector("#results.proven");
      await first.guide.$eval("#close", (it) => setTimeout(() => it.click()));
      await until("no window", async () => !(await ui.findPage(bench.session, "self-test.html")));
      assert.deepEqual((await (await startSelfTest(bench.session, page)).finish()).proven, []);
    });

    test("a format that has changed fails the self-test, which offers its shape", async () => {
      const drift = (text) => text.replace('"parts":["Resource', '"segments":["Resource');
      const { proven, shapes } = await selfTest("ChatGPT over SSE", drift);
      assert.deepEqual(proven, ["words", "send"]);
      assert.match(shapes, /"segments": \[\s*"string"/);
      assert.doesNotMatch(shapes, /heron|invalid|Office|Hello/);
    });

    test("a call that the host ran unasked is said to have happened", async () => {
      const page = await start("Anthropic Messages", STRANGER);
      await (await ui.waitForNotice(page)).waitForFunction(() =>
        document.body.textContent.includes("already happened"),
      );
      assert.match(await ui.inPopup(bench.session, page, ui.textOf), /Warnings only/);
    });
  },
  { routes: HOST_ROUTES },
);
