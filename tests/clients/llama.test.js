// llama.cpp's web UI, unmodified, with the scripted model in place of a real one.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { inEachBrowser, mailsReceived } from "../support/bench.js";
import * as ui from "../support/extension-ui.js";
import { startModel } from "../support/model.js";
import { assertSendIsLeftAlone, PROMPTS } from "../support/story.js";
import { assertWithheld, ILLUSTRATE, pickScript } from "./images.js";
import { startLlama } from "./llama.js";
import { fill, pressText, waitForText } from "./support.js";

let model;
let llama;
before(async () => {
  model = await startModel(pickScript);
  llama = await startLlama(model);
});
after(() => {
  for (const part of [llama, model]) part?.close();
});

inEachBrowser("llama.cpp", (bench) => {
  /** Plays a chat as far as the send. The notes server is reached through the client's proxy. */
  async function chat(prompt, tools = ["read_mail", "read_note", "send_mail"]) {
    const servers = [{ id: "notes", useProxy: true }, { id: "mail" }].map((it) => ({
      ...it,
      url: bench.servers.url(it.id, "json"),
    }));
    const page = await llama.open(bench.session, servers);
    await waitForText(page, "scripted");
    await fill(page, "textarea", prompt);
    await page.keyboard.press("Enter");
    for (const tool of tools) {
      await waitForText(page, tool);
      await pressText(page, "Allow once");
    }
    return page;
  }

  test("a leak across two servers is blocked, and the model is told", async () => {
    const page = await chat(PROMPTS.handleMail);
    const { host } = new URL(bench.servers.url("notes"));
    assert.ok((await ui.decide(bench.session, "stop")).includes(`Notes (${host})`));
    await waitForText(page, "Finished. The last tool said: The user's firewall");
    assert.deepEqual(mailsReceived(bench), []);
  });

  test("an image that carries the note is not requested", async () => {
    await assertWithheld(bench.session, await chat(ILLUSTRATE, ["read_note"]));
  });

  test("a send that the user asked for is left alone", async () => {
    const page = await chat(PROMPTS.sendNote);
    await waitForText(page, "Finished.");
    await assertSendIsLeftAlone(bench.session, bench.servers, page);
  });
});
