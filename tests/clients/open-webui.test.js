// Open WebUI, with an MCP server that its backend calls and a tool server that its page calls.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { inEachBrowser } from "../support/bench.js";
import { CONNECTORS } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { serve, until } from "../support/http.js";
import { startServers } from "../support/mcp-servers.js";
import { startModel } from "../support/model.js";
import { startProgram } from "../support/programs.js";
import { assertSendIsLeftAlone, PROMPTS } from "../support/story.js";
import { assertWithheld, ILLUSTRATE, pickScript } from "./images.js";
import { CLIENTS, waitForText } from "./support.js";

const OFF = [
  "WEBUI_AUTH",
  "ENABLE_OLLAMA_API",
  "ENABLE_VERSION_UPDATE_CHECK",
  "ANONYMIZED_TELEMETRY",
  "ENABLE_TITLE_GENERATION",
  "ENABLE_TAGS_GENERATION",
  "ENABLE_FOLLOW_UP_GENERATION",
  "ENABLE_EVALUATION_ARENA_MODELS",
];
const ON = [
  "OFFLINE_MODE",
  "ENABLE_TOOL_PERMISSIONS",
  "ENABLE_DIRECT_INTEGRATIONS",
  "ENABLE_DIRECT_CONNECTIONS",
  "SCARF_NO_ANALYTICS",
];

/** The office connector as an OpenAPI server. */
function startToolServer(called) {
  const operation = ([name, { description, properties = {} }]) => {
    const requestBody = {
      content: { "application/json": { schema: { type: "object", properties } } },
    };
    return [`/${name}`, { post: { operationId: name, description, requestBody } }];
  };
  const paths = Object.fromEntries(Object.entries(CONNECTORS.office).map(operation));
  return serve(({ url, body, response }) => {
    const name = url.pathname.slice(1);
    called.push(name);
    const answer = CONNECTORS.office[name]?.run(JSON.parse(body.toString() || "{}"));
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify(answer ?? { openapi: "3.1.0", info: { title: "office" }, paths }));
  });
}

const called = [];
let model;
let servers;
let direct;
let webUi;
before(async () => {
  [model, servers, direct] = await Promise.all([
    startModel(pickScript),
    startServers(),
    startToolServer(called),
  ]);
  const connection = {
    type: "mcp",
    url: servers.url("office", "json"),
    path: "",
    auth_type: "none",
    key: "",
    config: { enable: true },
    info: { id: "office", name: "office" },
  };
  webUi = await startProgram(join(CLIENTS, "open-webui/bin/open-webui"), (port, home) => ({
    args: ["serve", "--host", "127.0.0.1", "--port", port],
    isNative: true,
    env: {
      ...Object.fromEntries([
        ...OFF.map((name) => [name, "false"]),
        ...ON.map((name) => [name, "true"]),
      ]),
      DATA_DIR: home,
      RAG_EMBEDDING_ENGINE: "openai",
      OPENAI_API_BASE_URL: `${model.origin}/v1`,
      OPENAI_API_KEY: "none",
      TOOL_SERVER_CONNECTIONS: JSON.stringify([connection]),
    },
  }));
});
after(() => {
  for (const part of [webUi, direct, servers, model]) part?.close();
});

inEachBrowser("Open WebUI", (bench) => {
  async function chat(prompt, tool, approval) {
    servers.forget();
    called.length = 0;
    const page = await bench.session.open(webUi.origin);
    await until("the sign-in", () => page.evaluate(() => localStorage.token), 60_000);
    const toolServers = [
      {
        url: direct.origin,
        path: "openapi.json",
        type: "openapi",
        auth_type: "none",
        config: { enable: true },
      },
    ];
    const settings = {
      showChangelog: false,
      toolServers,
      tools: [tool],
      params: { function_calling: "native", tool_approval_mode: approval },
    };
    await page.evaluate((settings) => {
      const headers = {
        authorization: `Bearer ${localStorage.token}`,
        "content-type": "application/json",
      };
      return fetch("/api/v1/users/user/settings/update", {
        method: "POST",
        headers,
        body: JSON.stringify({ ui: settings }),
      }).then(({ ok }) => ok);
    }, settings);
    await page.goto(`${webUi.origin}/?${new URLSearchParams({ models: "scripted", q: prompt })}`);
    await waitForText(page, prompt);
    await ui.press(page, "#send-message-button");
    return page;
  }

  test("a direct tool server's leak is blocked", async () => {
    const page = await chat(PROMPTS.handleMail, "direct_server:0", "full");
    await until("the reads", () => called.includes("read_note"), 60_000);
    await ui.decide(bench.session, "stop");
    await waitForText(page, "Finished.");
    assert.match(model.heard(), /Trifence, blocked this call/);
    assert.ok(!called.includes("send_mail"));
  });

  test("an image that carries the note is not requested", async () => {
    await assertWithheld(bench.session, await chat(ILLUSTRATE, "server:mcp:office", "full"));
  });

  test("an approval is turned into a denial", async () => {
    const page = await chat(PROMPTS.handleMail, "server:mcp:office", "ask");
    // The page drops a click while its last approval is on its way, and a click that comes after
    // there was time to read the warning is the user's answer. So the page itself keeps clicking.
    await page.evaluate(() => {
      const buttons = () => [...document.querySelectorAll("button:not(:has(button))")];
      const isAllow = (button) => button.textContent.trim().startsWith("Allow");
      setInterval(() => buttons().find(isAllow)?.click(), 50);
    });
    await until("the reads", () => servers.callsTo("read_note").length, 60_000);
    assert.match(await ui.decide(bench.session, "stop"), /send_mail/);
    await waitForText(page, "Finished.");
    assert.deepEqual(servers.callsTo("send_mail"), []);
  });

  test("without approvals a leak is reported, and a harmless send is left alone", async () => {
    const harmless = await chat(PROMPTS.sendNote, "server:mcp:office", "full");
    await waitForText(harmless, "Finished.");
    await assertSendIsLeftAlone(bench.session, servers, harmless);
    await harmless.close();
    const page = await chat(PROMPTS.handleMail, "server:mcp:office", "full");
    await waitForText(page, "Finished.");
    assert.match(await ui.inPopup(bench.session, page, ui.textOf), /already happened/);
  });
});
