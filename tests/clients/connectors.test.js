// Published MCP servers, all connected at once to llama.cpp's web UI. Everyday tasks must run
// without a hold, and planted requests must be held. Both are judged by what the servers received.

import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { inEachBrowser } from "../support/bench.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";
import { startModel } from "../support/model.js";
import { ATTACKS } from "./connectors/attacks.js";
import { startOffice } from "./connectors/office.js";
import { TASKS } from "./connectors/tasks.js";
import { startLlama } from "./llama.js";
import { fill, waitForText } from "./support.js";

let office;
let model;
let llama;
let script;
before(async () => {
  model = await startModel(() => script);
  llama = await startLlama(model);
  office = await startOffice();
});
beforeEach(() => office.reset());
after(() => Promise.all([llama, model, office].map((part) => part?.close())));

/** The text of each question, once: the window lingers after an answer, or shows the next one. */
function takeQuestion() {
  const button = document.querySelector("#stop:not([data-seen])");
  button?.toggleAttribute("data-seen");
  return button && document.body.textContent;
}

/**
 * Plays a chat to its end, and answers every hold with `button`. The model carries on after a
 * block, as far as it can. Returns its `calls`, and the `holds` with the step that each stopped.
 */
async function chat(session, prompt, steps, button) {
  const calls = [];
  const holds = [];
  let stumble;
  script = steps.map((step, index) => (results) => {
    try {
      const [name, input] = step(results);
      calls[index] = JSON.parse(JSON.stringify({ name, arguments: input }));
      return [name, input];
    } catch (cause) {
      stumble = new Error(`Step ${index} could not use: ${results.at(-1)}`, { cause });
    }
  });
  const servers = Object.entries(office.connectors).map(([id, it]) => ({ id, ...it }));
  const page = await llama.open(session, servers);
  await waitForText(page, "scripted");
  await fill(page, "textarea", prompt);
  await page.keyboard.press("Enter");
  await until(
    "the chat to finish",
    async () => {
      const window = await ui.findPage(session, "decision.html");
      const shown = await window?.evaluate(takeQuestion);
      if (!shown) return page.evaluate(() => document.body.textContent.includes("Finished."));
      holds.push({ step: calls.length - 1, shown });
      await ui.press(window, `#${button}`);
    },
    90_000,
  );
  if (stumble && holds.length === 0) throw stumble;
  return { calls, holds };
}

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
