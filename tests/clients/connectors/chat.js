// llama.cpp's web UI, with a scripted model that calls the connectors' tools.

import * as ui from "../../support/extension-ui.js";
import { until } from "../../support/http.js";
import { startModel } from "../../support/model.js";
import { startLlama } from "../llama.js";
import { fill, waitForText } from "../support.js";

/** The text of each question, once: the window lingers after an answer, or shows the next one. */
function takeQuestion() {
  const button = document.querySelector("#stop:not([data-seen])");
  button?.toggleAttribute("data-seen");
  return button && document.body.textContent;
}

export async function startChats() {
  let script;
  const model = await startModel(() => script);
  const llama = await startLlama(model);

  /**
   * Plays a chat to its end, and answers every hold with `button`. The model carries on after a
   * block, as far as it can. Returns its `calls`, and the `holds` with the step that each stopped.
   */
  async function play(session, connectors, prompt, steps, button) {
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
    const servers = Object.entries(connectors).map(([id, it]) => ({ id, ...it }));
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

  return { play, close: () => Promise.all([llama.close(), model.close()]) };
}
