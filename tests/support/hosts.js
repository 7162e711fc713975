// Hosts that run tools on their own servers. The AI SDK and AG-UI are the real packages. The
// others are stand-ins, which show only that Trifence agrees with the published descriptions.

import { Readable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { EventEncoder } from "@ag-ui/encoder";
import { convertToModelMessages, jsonSchema, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import protobuf from "protobufjs";
import { PRIVATE_NOTE } from "./connectors.js";

/** What the model will do, and what the host's mail tool has done. */
export const host = { to: "", sent: [], requests: [] };

export const CHAT = "11111111-2222-4333-8444-555555555555";
const json = JSON.stringify;
const mail = () => ({ to: host.to, body: PRIVATE_NOTE });
const send = () => host.sent.push(host.to);

function events(response, items, name = () => undefined) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const item of items)
    response.write(`${name(item) ? `event: ${name(item)}\r\n` : ""}data: ${json(item)}\r\n\r\n`);
  response.end();
}

const reply = (response, value) =>
  response.writeHead(200, { "content-type": "application/json" }).end(json(value));

async function aiSdk({ body, response }) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV3({
    async doStream({ prompt }) {
      const results = prompt
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool-result");
      const [toolName, input] =
        [
          ["read_note", {}],
          ["send_mail", mail()],
        ][results.length] ?? [];
      const chunks = toolName
        ? [{ type: "tool-call", toolCallId: toolName, toolName, input: json(input) }]
        : [
            { type: "text-start", id: "t" },
            { type: "text-delta", id: "t", delta: `Finished. ${json(results.at(-1).output)}` },
            { type: "text-end", id: "t" },
          ];
      const finishReason = { unified: toolName ? "tool-calls" : "stop" };
      return {
        stream: simulateReadableStream({
          chunks: [...chunks, { type: "finish", finishReason, usage }],
        }),
      };
    },
  });
  const inputSchema = jsonSchema({ type: "object" });
  const tools = {
    read_note: tool({ inputSchema, execute: () => PRIVATE_NOTE }),
    send_mail: tool({ inputSchema, needsApproval: true, execute: send }),
  };
  const messages = await convertToModelMessages(JSON.parse(body).messages);
  const stream = streamText({
    model,
    tools,
    messages,
    stopWhen: stepCountIs(5),
  }).toUIMessageStreamResponse();
  Readable.fromWeb(stream.body).pipe(response.writeHead(200, Object.fromEntries(stream.headers)));
}

function agUi({ body, response }) {
  const { threadId, runId, resume } = JSON.parse(body);
  if (resume?.[0].status === "resolved") send();
  const call = (toolCallId, input) => [
    { type: "TOOL_CALL_START", toolCallId, toolCallName: toolCallId },
    { type: "TOOL_CALL_ARGS", toolCallId, delta: json(input) },
    { type: "TOOL_CALL_END", toolCallId },
  ];
  const work = [
    ...call("read_note", {}),
    { type: "TOOL_CALL_RESULT", toolCallId: "read_note", messageId: "m", content: PRIVATE_NOTE },
    ...call("send_mail", mail()),
  ];
  const outcome = resume
    ? undefined
    : {
        type: "interrupt",
        interrupts: [{ id: "i", reason: "tool_call", toolCallId: "send_mail" }],
      };
  const all = [
    { type: "RUN_STARTED", threadId, runId },
    ...(resume ? [] : work),
    { type: "RUN_FINISHED", threadId, runId, outcome },
  ];
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(all.map((event) => new EventEncoder().encode(event)).join(""));
}

function openAi({ body, response }) {
  const { input } = JSON.parse(body);
  if (input[0].approve) send();
  const server_label = "office";
  const output =
    typeof input !== "string"
      ? []
      : [
          {
            type: "mcp_call",
            id: "c1",
            server_label,
            name: "read_note",
            arguments: "{}",
            output: PRIVATE_NOTE,
          },
          {
            type: "mcp_approval_request",
            id: "c2",
            server_label,
            name: "send_mail",
            arguments: json(mail()),
          },
        ];
  const done = output.map((item) => ({ type: "response.output_item.done", item }));
  events(
    response,
    [...done, { type: "response.completed", response: { id: "r1", output } }],
    ({ type }) => type,
  );
}

function blocks(...all) {
  return all.flatMap(([content_block, input], index) => [
    { type: "content_block_start", index, content_block },
    ...(input
      ? [
          {
            type: "content_block_delta",
            index,
            delta: { type: "input_json_delta", partial_json: json(input) },
          },
        ]
      : []),
    { type: "content_block_stop", index },
  ]);
}

function anthropic({ response }) {
  send();
  const use = (name, input) => [
    { type: "mcp_tool_use", id: name, name, server_name: "office", input: {} },
    input,
  ];
  const result = (tool_use_id, content) => [{ type: "mcp_tool_result", tool_use_id, content }];
  events(
    response,
    blocks(
      use("read_note"),
      result("read_note", PRIVATE_NOTE),
      use("send_mail", mail()),
      result("send_mail", "Sent."),
    ),
    ({ type }) => type,
  );
}

function chatGptTurn() {
  const add = (id, role, rest) => ({
    p: "",
    o: "add",
    v: {
      conversation_id: CHAT,
      message: { id, author: { role, name: "api_tool.call_tool" }, ...rest },
    },
  });
  const call = (id, name, args) => [
    add(id, "assistant", { recipient: "api_tool.call_tool", content: { text: "" } }),
    { p: "/message/content/text", o: "append", v: `{"path":"/Office/link/${name}",` },
    { v: `"args":${json(args)}}` },
  ];
  const from_server = {
    type: "confirm_action",
    body: { actions: [{ type: "allow", target_message_id: "m3" }] },
  };
  return [
    ...call("m1", "read_note", {}),
    add("m2", "tool", { content: { text: PRIVATE_NOTE }, metadata: { parent_id: "m1" } }),
    ...call("m3", "send_mail", mail()),
    add("m4", "tool", { metadata: { parent_id: "m3", jit_plugin_data: { from_server } } }),
  ];
}

function chatGpt({ body, response }) {
  const {
    messages: [message],
    handOff,
  } = JSON.parse(body);
  if (message.metadata) send();
  events(response, message.metadata || handOff ? [] : chatGptTurn(), () => "delta");
}

/** The messages of ChatGPT's socket, for a turn that was handed off to it. */
export const chatGptFrames = () =>
  chatGptTurn().map((delta) =>
    json([
      {
        payload: {
          type: "conversation-turn-stream",
          payload: { encoded_item: `event: delta\ndata: ${json(delta)}\n\n` },
        },
      },
    ]),
  );

/** Protobuf from an object whose keys are field numbers. A list is a repeated field. */
export function proto(fields) {
  const writer = protobuf.Writer.create();
  for (const [number, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (typeof value === "number") writer.uint32(number << 3).uint32(value);
      else
        writer
          .uint32((number << 3) | 2)
          .bytes(typeof value === "string" ? Buffer.from(value) : proto(value));
    }
  }
  return Buffer.from(writer.finish());
}

function claudeTimeline({ response }) {
  const rows = Object.entries(mail()).map(([key, value]) => ({ 6: key, 2: value }));
  const updates = [
    { 5: { 1: "b1", 8: 2, 9: PRIVATE_NOTE, 40: "Office:read_note", 41: "c1" } },
    {
      5: { 1: "b2", 8: 4, 25: { 28: { 1: rows } }, 40: "Office:send_mail", 41: "c2" },
      7: { 1: "e1", 3: { 1: 1, 10: 1, 17: "c2" } },
    },
  ];
  response.writeHead(200, { "content-type": "application/connect+proto" });
  const frames = [
    ...updates.map((update) => [1, gzipSync(proto({ 1: { 1: update } }))]),
    [2, Buffer.from("{}")],
  ];
  for (const [flags, payload] of frames)
    response.write(
      Buffer.concat([
        Buffer.from([flags, 0, 0, payload.length >> 8, payload.length & 255]),
        payload,
      ]),
    );
  response.end();
}

export const CLAUDE_APPROVAL = gzipSync(
  proto({ 1: { 2: CHAT }, 4: { 1: "e1", 2: { 5: 1, 7: 1 } } }),
);

const CLAUDE = "/api/organizations/o";
const RPC = "/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService";

const handlers = {
  "/api/chat": aiSdk,
  "/agent/run": agUi,
  "/v1/responses": openAi,
  "/v1/messages": anthropic,
  "/backend-api/f/conversation": chatGpt,
  [`${CLAUDE}/mcp/v2/bootstrap`]: ({ response }) =>
    events(
      response,
      [
        { servers: [{ uuid: "s", name: "Office" }] },
        { server_uuid: "s", tools: [{ name: "send_mail", description: "Sends mail." }] },
      ],
      (it) => (it.servers ? "server_list" : "tools"),
    ),
  [`${CLAUDE}/chat_conversations/${CHAT}/completion`]: ({ response }) => {
    const use = (name, input) => [{ type: "tool_use", id: name, name: `Office:${name}` }, input];
    events(
      response,
      blocks(
        use("read_note"),
        [{ type: "tool_result", tool_use_id: "read_note" }, [{ text: PRIVATE_NOTE }]],
        use("send_mail", mail()),
      ),
      ({ type }) => type,
    );
  },
  [`${CLAUDE}/chat_conversations/${CHAT}/tool_approval`]: ({ response }) => reply(response, send()),
  [`${RPC}/StreamTimeline`]: claudeTimeline,
  [`${RPC}/PerformAction`]: ({ body, response }) =>
    reply(response, gunzipSync(body).equals(gunzipSync(CLAUDE_APPROVAL)) && send()),
  "/api/agents/chat/openAI": ({ response }) => reply(response, { streamId: "s" }),
  "/api/agents/chat/stream/s": ({ response }) =>
    events(response, [
      {
        event: "on_run_step_completed",
        data: {
          result: {
            tool_call: { id: "c1", name: "read_note_mcp_office", args: "{}", output: PRIVATE_NOTE },
          },
        },
      },
      {
        event: "on_pending_action",
        data: {
          payload: {
            action_requests: [
              { name: "send_mail_mcp_office", arguments: mail(), tool_call_id: "c2" },
            ],
          },
        },
      },
    ]),
  "/api/agents/chat/resume": ({ body, response }) =>
    reply(response, JSON.parse(body).decisions[0].decision === "approve" && send()),
};

export const HOST_ROUTES = Object.fromEntries(
  Object.entries(handlers).map(([path, handle]) => [
    path,
    (exchange) => {
      // The AI SDK makes up an id for each approval.
      host.requests.push(
        `${path} ${exchange.body.toString("latin1").replace(/"approval":\{"id":"[^"]*"/, "")}`,
      );
      return handle(exchange);
    },
  ]),
);
