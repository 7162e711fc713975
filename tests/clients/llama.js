// Serves llama.cpp's web UI, unmodified, with a scripted model in place of a real one.

import { request as forward } from "node:http";
import { join } from "node:path";
import { serve } from "../support/http.js";
import { startProgram } from "../support/programs.js";
import { CLIENTS } from "./support.js";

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

export async function startLlama(model) {
  const llama = await startProgram(join(CLIENTS, "llama/bin/llama-server"), (port, home) => ({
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
  const front = await serve(({ request: { method, headers, url: path }, response, body, url }) => {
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

  return {
    /** Opens a chat with `servers`, whose `tools` it runs without asking. */
    async open(session, servers) {
      const page = await session.open(`${front.origin}/props`);
      const listed = servers.map(({ id, url, useProxy }) => ({ id, url, useProxy, enabled: true }));
      await page.evaluate((presets) => void Object.assign(localStorage, presets), {
        "LlamaUi.config": JSON.stringify({ mcpServers: JSON.stringify(listed) }),
        "LlamaUi.mcpDefaultEnabled": JSON.stringify(
          servers.map(({ id }) => ({ serverId: id, enabled: true })),
        ),
        "LlamaUi.alwaysAllowedTools": JSON.stringify(
          servers.flatMap(({ id, tools = [] }) => tools.map((tool) => `mcp-${id}:${tool}`)),
        ),
      });
      await page.goto(front.origin);
      return page;
    },
    close() {
      front.close();
      llama.close();
    },
  };
}
