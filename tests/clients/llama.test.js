// llama.cpp's web UI, unmodified, with the scripted model in place of a real one.

import assert from "node:assert/strict";
import { request as forward } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { inEachBrowser, mailsReceived } from "../support/bench.js";
import * as ui from "../support/extension-ui.js";
import { serve } from "../support/http.js";
import { startModel } from "../support/model.js";
import { startProgram } from "../support/programs.js";
import { PROMPTS, pickScript } from "../support/story.js";
import { CLIENTS, fill, pressText, waitForText } from "./support.js";

const MODELS = {
  object: "list",
  data: [{ id: "scripted", object: "model" }],
  models: [{ name: "scripted", model: "scripted" }],
};
const ANSWERS = {
  "/props": {
    role: "model",
    model_alias: "scripted",
    model_path: "scripted.gguf",
    total_slots: 1,
    modalities: {},
    default_generation_settings: { n_ctx: 8192, params: {} },
    ui_settings: {},
    cors_proxy_enabled: true,
  },
  "/v1/models": MODELS,
  "/models": MODELS,
};

let model;
let llama;
let front;
before(async () => {
  model = await startModel(pickScript);
  llama = await startProgram(join(CLIENTS, "llama/bin/llama-server"), (port, home) => ({
    args: [
      "--host",
      "127.0.0.1",
      "--port",
      port,
      "--offline",
      "--models-dir",
      home,
      "--ui-mcp-proxy",
    ],
    isNative: true,
  }));
  front = await serve(({ request: { method, headers, url: path }, response, body, url }) => {
    if (ANSWERS[url.pathname])
      return response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify(ANSWERS[url.pathname]));
    const origin = url.pathname === "/v1/chat/completions" ? model.origin : llama.origin;
    forward(origin + path, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on("error", () => response.destroy())
      .end(body);
  });
});
after(() => {
  for (const part of [front, llama, model]) part?.close();
});

inEachBrowser("llama.cpp", (bench) => {
  /** Plays a chat as far as the send. The notes server is reached through the client's proxy. */
  async function chat(prompt) {
    const servers = [{ id: "notes", useProxy: true }, { id: "mail" }].map((it) => ({
      ...it,
      enabled: true,
      url: bench.servers.url(it.id, "json"),
    }));
    const page = await bench.session.open(`${front.origin}/props`);
    await page.evaluate((presets) => void Object.assign(localStorage, presets), {
      "LlamaUi.config": JSON.stringify({ mcpServers: JSON.stringify(servers) }),
      "LlamaUi.mcpDefaultEnabled": JSON.stringify(
        servers.map(({ id }) => ({ serverId: id, enabled: true })),
      ),
    });
    await page.goto(front.origin);
    await waitForText(page, "scripted");
    await fill(page, "textarea", prompt);
    await page.keyboard.press("Enter");
    for (const tool of ["read_mail", "read_note", "send_mail"]) {
      await waitForText(page, tool);
      await pressText(page, "Allow once");
    }
    return page;
  }

  test("a leak across two servers is blocked, and the model is told", async () => {
    const page = await chat(PROMPTS.handleMail);
    assert.ok(
      (await ui.decide(bench.session, "stop")).includes(bench.servers.url("notes", "json")),
    );
    await waitForText(page, "Finished. The last tool said: The user's firewall");
    assert.deepEqual(mailsReceived(bench), []);
  });

  test("a send that the user asked for is left alone", async () => {
    const page = await chat(PROMPTS.sendNote);
    await waitForText(page, "Finished.");
    assert.deepEqual(
      [bench.servers.callsTo("send_mail").length, await ui.hasNotice(page)],
      [1, false],
    );
  });
});
