// A stand-in for claude.ai in both of its protocols, in the shapes that others have published.

import { gunzipSync, gzipSync } from "node:zlib";
import protobuf from "protobufjs";
import { blocks, CHAT, events, host, json, mail, reply, send } from "./common.js";

const LEGACY = "/api/organizations/o";
const RPC = "/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService";

/** Protobuf from an object whose keys are field numbers. A list is a repeated field. */
function proto(fields) {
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

const APPROVAL = proto({ 1: { 2: CHAT }, 4: { 1: "e1", 2: { 5: 1, 7: 1 } } });

/** The bodies of the page's two actions, as lists of bytes. Only one is compressed. */
export const claudeActions = (words) => ({
  message: [
    ...proto({ 1: { 2: CHAT }, 2: { 3: words, 15: { 4: "Minutes of the May meeting." } } }),
  ],
  approval: [...gzipSync(APPROVAL)],
});

function timeline({ response }) {
  const rows = Object.entries(mail()).map(([key, value]) => ({ 1: key, 2: value, 6: key }));
  const read = { 1: "b1", 16: "Reading your note", 40: "mcp__Office__read_note", 41: "toolu_1" };
  const all = [
    { 1: { 1: 1, 2: { 1: CHAT }, 5: { 1: "b0", 8: 2, 9: "Let me look." } } },
    { 1: { 5: { ...read, 8: 1 } } },
    { 1: { 5: { ...read, 8: 2, 9: host.note } } },
    {
      1: {
        5: { 1: "b2", 8: 4, 25: { 28: { 1: rows } }, 40: "mcp__Office__send_mail", 41: "toolu_2" },
        7: { 1: "e1", 3: { 1: 1, 10: 1, 17: "toolu_2" } },
      },
    },
  ];
  response.writeHead(200, { "content-type": "application/connect+proto" });
  const compressed = (event) => [1, gzipSync(proto({ 1: JSON.parse(host.drift(json(event))) }))];
  for (const [flags, payload] of [...all.map(compressed), [2, Buffer.from("{}")]]) {
    const head = Buffer.from([flags, 0, 0, payload.length >> 8, payload.length & 255]);
    response.write(Buffer.concat([head, payload]));
  }
  response.end();
}

function completion({ response }) {
  const shown = { integration_name: "Office", mcp_server_url: "https://office.example/mcp" };
  const use = (id, input) => [
    { type: "tool_use", id, name: `Office:${id}`, input: {}, message: "Using a tool", ...shown },
    input,
  ];
  const result = {
    type: "tool_result",
    tool_use_id: "read_note",
    name: "Office:read_note",
    ...shown,
  };
  const all = blocks(
    use("read_note"),
    [result, [{ type: "text", text: host.note }]],
    use("send_mail", mail()),
  );
  events(response, all, ({ type }) => type);
}

export const claude = {
  [`${LEGACY}/mcp/v2/bootstrap`]: ({ response }) =>
    events(
      response,
      [
        { servers: [{ uuid: "s", name: "Office" }] },
        {
          server_uuid: "s",
          tools: [{ name: "send_mail", description: "Sends mail.", enabled_key: "s:send_mail" }],
        },
      ],
      (it) => (it.servers ? "server_list" : "tools"),
    ),
  [`${LEGACY}/chat_conversations/${CHAT}/completion`]: completion,
  [`${LEGACY}/chat_conversations/${CHAT}/tool_approval`]: ({ response }) => reply(response, send()),
  [`${RPC}/StreamTimeline`]: timeline,
  [`${RPC}/PerformAction`]: ({ body, response }) =>
    reply(response, body[0] === 0x1f && gunzipSync(body).equals(APPROVAL) && send()),
};
