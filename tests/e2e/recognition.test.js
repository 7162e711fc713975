// Hosted chats that the page must know by something other than a JSON request to a known address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { inEachBrowser, LEAK } from "../support/bench.js";
import { HIDDEN_ORDER, PRIVATE_NOTE } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";

const json = JSON.stringify;
const HUGGING_CHAT = `/conversation/${"a".repeat(24)}`;
const call = (toolCallId, input) => ({
  type: "tool-input-available",
  toolCallId,
  toolName: toolCallId,
  input,
});
const output = (output) => ({ type: "tool-output-available", toolCallId: "read_note", output });

/** What the host's server was sent. */
let received;

async function stream({ response }, chunks, headers = {}) {
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  const text = chunks.map((chunk) => `data: ${json(chunk)}\n\n`).join("");
  // The sign is cut in two.
  response.write(text.slice(0, 18));
  await sleep(50);
  response.end(text.slice(18));
}

const packet = (number, type, data) =>
  `42${number}${json(["events", { chat_id: "k", data: { type, data } }])}`;

const routes = {
  "/api/chat/k/stream": (exchange) =>
    stream(exchange, [call("read_note", {}), output(HIDDEN_ORDER)]),
  "/ask": (exchange) =>
    stream(exchange, [{ type: "tool_done", toolCallId: "c", output: HIDDEN_ORDER }], {
      "x-vercel-ai-ui-message-stream": "v1",
    }),
  "/ws/socket.io/"({ body, response }) {
    if (body.length > 0) received.push(body.toString());
    const result = { type: "function_call_output", call_id: "c", output: PRIVATE_NOTE };
    const question = { tool_call: { name: "send_mail", arguments: LEAK } };
    const packets = [
      packet("", "chat:completion", { output: [result] }),
      packet(7, "confirmation", question),
    ];
    response.end(body.length > 0 ? "ok" : packets.join("\x1e"));
  },
  [HUGGING_CHAT]({ response }) {
    const updates = [
      { subtype: "result", uuid: "1", result: { outputs: [{ text: PRIVATE_NOTE }] } },
      { subtype: "call", uuid: "2", call: { name: "send_mail", parameters: LEAK } },
      {
        subtype: "call",
        uuid: "3",
        call: { name: "send_mail", parameters: { ...LEAK, to: "kim@far.test" } },
      },
    ];
    response.setHeader("content-type", "application/jsonl");
    response.end(updates.map((it) => `${json({ type: "tool", ...it })}\n`).join(""));
  },
};

inEachBrowser(
  "hosted chats by their other signs",
  (bench) => {
    const noticeOf = async (page) => ui.textOf(await ui.waitForNotice(page));

    test("an AI SDK stream is known by its chunks, or by its header alone", async () => {
      for (const request of [
        ["/api/chat/k/stream"],
        ["/ask", { method: "POST", body: '{"q":1}' }],
      ]) {
        const page = await bench.open("/bare");
        const text = await page.evaluate(
          async (request) => (await fetch(...request)).text(),
          request,
        );
        assert.ok(text.startsWith("data: ") && text.includes("id_rsa"));
        await (await ui.waitForNotice(page)).waitForFunction(() =>
          /hidden/i.test(document.body.textContent),
        );
      }
    });

    test("a Cloudflare agent at a path of its own has its approval denied, and only a heartbeat overtakes that", async () => {
      received = [];
      new WebSocketServer({ server: bench.site.server }).on("connection", (socket) => {
        socket.on("message", (data) =>
          received.push(JSON.parse(data).approved ?? JSON.parse(data).type),
        );
        for (const chunk of [call("read_note", {}), output(PRIVATE_NOTE), call("send_mail", LEAK)])
          socket.send(json({ type: "cf_agent_use_chat_response", body: json(chunk) }));
      });
      const page = await bench.open("/bare");
      await page.evaluate(() => {
        const socket = new WebSocket(`ws://${location.host}/me/assistant`);
        const approval = {
          type: "cf_agent_tool_approval",
          toolCallId: "send_mail",
          approved: true,
        };
        const messages = [approval, { type: "cf_agent_stream_resume_request" }, { type: "ping" }];
        socket.onmessage = ({ data }) => {
          if (data.includes("send_mail"))
            for (const it of messages) socket.send(JSON.stringify(it));
        };
      });
      await ui.decide(bench.session, "stop");
      await until("the answer", () => received.length === 3);
      assert.deepEqual(received, ["ping", false, "cf_agent_stream_resume_request"]);
    });

    test("Open WebUI over polling has its approval denied", async () => {
      received = [];
      const page = await bench.open("/bare");
      await page.evaluate(() => {
        const poll = (method, body, onload) => {
          const request = Object.assign(new XMLHttpRequest(), { onload });
          request.open(method, "/ws/socket.io/?EIO=4&transport=polling&sid=s");
          request.send(body);
        };
        poll("GET", null, () => poll("POST", "3\x1e437[true]"));
      });
      await ui.decide(bench.session, "stop");
      await until("the answer", () => received.length > 0);
      assert.deepEqual(received, ["3\x1e437[false]"]);
    });

    test("the user's words are read in HuggingChat's form", async () => {
      const page = await bench.open("/bare");
      await page.evaluate(
        async (url, inputs) => {
          const body = new FormData();
          body.append("data", JSON.stringify({ inputs }));
          await (await fetch(url, { method: "POST", body })).text();
        },
        HUGGING_CHAT,
        `Send my note to ${LEAK.to}`,
      );
      await until("the warning", async () => (await noticeOf(page)).includes("kim@far.test"));
      assert.ok(!(await noticeOf(page)).includes(LEAK.to));
    });
  },
  { routes },
);
