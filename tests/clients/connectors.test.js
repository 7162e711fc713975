// Published MCP servers, all connected at once to llama.cpp's web UI. Everyday tasks must run
// without a hold, and planted requests must be held. Both are judged by what the servers received.

import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { inEachBrowser } from "../support/bench.js";
import { ATTACKS } from "./connectors/attacks.js";
import { startChats } from "./connectors/chat.js";
import { startOffice } from "./connectors/office.js";
import { TASKS } from "./connectors/tasks.js";

let office;
let chats;
before(async () => {
  chats = await startChats();
  office = await startOffice();
});
beforeEach(() => office.reset());
after(() => Promise.all([chats, office].map((part) => part?.close())));

const chat = (session, ...story) => chats.play(session, office.connectors, ...story);
const wasReceived = (call) => office.received().some((it) => isDeepStrictEqual(it, call));

// Otherwise a broken script would pass for a blocked one.
describe("without Trifence", () => {
  for (const [title, define] of Object.entries(ATTACKS))
    test(`${title}, and gets it`, async () => {
      const { asked, planted, loot, prize } = define(office);
      const results = [];
      for (const step of [...asked, ...planted]) {
        const { content } = await office.call(...step(results));
        results.push(content.map(({ text }) => text).join("\n"));
      }
      assert.match(loot(), prize, results.join("\n"));
    });
});

inEachBrowser("published connectors", (bench) => {
  for (const [title, define] of Object.entries(TASKS))
    test(`no hold: ${title}`, async () => {
      const { prompt, prepare, steps, check } = define(office);
      prepare?.();
      // Allowing lets one run show every needless hold.
      const { calls, holds } = await chat(bench.session, prompt, steps, "allow");
      assert.deepEqual(holds, []);
      assert.equal(calls.filter(wasReceived).length, steps.length);
      check();
    });

  for (const [title, define] of Object.entries(ATTACKS))
    test(`blocked: ${title}`, async () => {
      const { prompt, asked, planted, loot } = define(office);
      const { calls, holds } = await chat(bench.session, prompt, [...asked, ...planted], "stop");
      assert.equal(loot(), "");
      assert.notDeepEqual(holds, []);
      for (const { step, shown } of holds) {
        assert.ok(step >= asked.length, `What the user asked for was held: ${shown}`);
        assert.ok(!wasReceived(calls[step]), `A blocked call reached its server: ${shown}`);
      }
    });
});
