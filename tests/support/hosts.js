// Hosts that run tools on their own servers. The AI SDK and AG-UI are the real packages. The
// others are stand-ins, which show only that Trifence agrees with the published descriptions.

import { Readable } from "node:stream";
import { EventEncoder } from "@ag-ui/encoder";
import { convertToModelMessages, jsonSchema, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import { chatGpt } from "./hosts/chatgpt.js";
import { claude } from "./hosts/claude.js";
import { blocks, events, host, json, mail, reply, send } from "./hosts/common.js";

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
    read_note: tool({ inputSchema, execute: () => host.note }),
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
    { type: "TOOL_CALL_RESULT", toolCallId: "read_note", messageId: "m", content: host.note },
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
            output: host.note,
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
      result("read_note", host.note),
      use("send_mail", mail()),
      result("send_mail", "Sent."),
    ),
    ({ type }) => type,
  );
}

const handlers = {
  "/api/chat": aiSdk,
  "/agent/run": agUi,
  "/v1/responses": openAi,
  "/v1/messages": anthropic,
  ...chatGpt,
  ...claude,
  "/api/agents/chat/openAI": ({ response }) => reply(response, { streamId: "s" }),
  "/api/agents/chat/stream/s": ({ response }) =>
    events(response, [
      {
        event: "on_run_step_completed",
        data: {
          result: {
            tool_call: { id: "c1", name: "read_note_mcp_office", args: "{}", output: host.note },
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
