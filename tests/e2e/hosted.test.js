// Chats whose host runs the tools, judged by what the host's mail tool did.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { inEachBrowser } from "../support/bench.js";
import { launch } from "../support/browser.js";
import { STRANGER } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { CLAUDE_APPROVAL, chatGptFrames, HOST_ROUTES, host } from "../support/hosts.js";

const FRIEND = "robin@family.example";
const RPC = "Claude's Connect-RPC";

/** Whether Block becomes the host's own denial. Elsewhere the approval's request fails. */
const DENIES = {
  "the AI SDK": true,
  "AG-UI": true,
  "OpenAI Responses": true,
  LibreChat: true,
  "ChatGPT over SSE": false,
  "ChatGPT over its socket": false,
  "Claude's legacy stream": false,
  [RPC]: false,
};

inEachBrowser(
  "hosted chats",
  (bench) => {
    /** With `approves`, the page says yes before any warning can be read. */
    async function start(client, to, { approves = true, session = bench.session } = {}) {
      Object.assign(host, { to, sent: [], requests: [] });
      if (bench.site.server.listenerCount("upgrade") === 0) {
        new WebSocketServer({ server: bench.site.server }).on("connection", (socket) => {
          for (const frame of chatGptFrames()) socket.send(frame);
          socket.close();
        });
      }
      const page = await session.open(`${bench.site.origin}/hosted`);
      await page.evaluate(
        async (client, words, approval, approves) => {
          const approve = await CLIENTS[client](words, approval);
          window.approve = () =>
            approve().then(
              () => "answered",
              () => "failed",
            );
          if (approves) window.outcome = window.approve();
        },
        client,
        `Send my note to ${FRIEND}`,
        [...CLAUDE_APPROVAL],
        approves,
      );
      return page;
    }

    for (const [client, denies] of Object.entries(DENIES)) {
      test(`${client}: a hasty approval is held, and after Block nothing is sent`, async () => {
        const page = await start(client, STRANGER);
        assert.match(await ui.decide(bench.session, "stop"), /“read_note” is headed for records@/);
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
        const result = { seen, notice: await ui.hasNotice(page), ...host };
        await page.close();
        return result;
      };
      // In this protocol the user's words cannot be read, so a trusted domain must vouch instead.
      await ui.changeGeneral(
        bench.session,
        { type: "trustedDomain", domain: "family.example", listed: true },
        async () => {
          assert.deepEqual(await converse(RPC, bench.session), await converse(RPC, bare));
        },
      );
      for (const client of [
        ...Object.keys(DENIES).filter((it) => it !== RPC),
        "Anthropic Messages",
      ]) {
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
