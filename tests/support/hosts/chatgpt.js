// A stand-in for chatgpt.com, in the shapes that others have published of it.

import { CHAT, events, host, json, mail, send } from "./common.js";

function turn() {
  const add = (id, author, rest) => ({
    p: "",
    o: "add",
    v: { conversation_id: CHAT, message: { id, author, recipient: "all", ...rest } },
  });
  const finish = {
    p: "",
    o: "patch",
    v: [{ p: "/message/status", o: "replace", v: "finished_successfully" }],
  };
  const invoked_resource = {
    app_name: "Office",
    resource_uri: "/asdk_app_1/link_1/read_note",
    contains_mcp_source: true,
    description: "Read one of the user's private notes.",
  };
  const parts = [
    "Resource uri: /response/turn0\nShowing 1 of 1 lines.",
    "Citation Marker: turn0file0\n",
    `[L1] ${host.note}`,
  ];
  const from_server = {
    type: "confirm_action",
    body: {
      connector_id: "asdk_app_1",
      connector_name: "Office",
      params: { path: "/asdk_app_1/link_1/send_mail", args: mail() },
      actions: ["allow", "deny"].map((type) => ({ type, target_message_id: "m3" })),
    },
  };
  return [
    // No message shows this result's call.
    add(
      "m2",
      { role: "tool", name: "api_tool" },
      {
        status: "finished_successfully",
        content: { content_type: "multimodal_text", parts },
        metadata: { parent_id: "hidden", invoked_resource },
      },
    ),
    add(
      "m3",
      { role: "assistant" },
      {
        recipient: "api_tool.call_tool",
        status: "in_progress",
        content: { content_type: "code", text: "" },
      },
    ),
    { p: "/message/content/text", o: "append", v: '{"path":"/asdk_app_1/link_1/send_mail",' },
    { v: `"args":${json(mail())}}` },
    finish,
    add(
      "m4",
      { role: "tool", name: "api_tool.call_tool" },
      {
        content: { content_type: "text", parts: [""] },
        metadata: { parent_id: "m3", jit_plugin_data: { from_server } },
      },
    ),
  ];
}

export const chatGpt = {
  "/backend-api/f/conversation"({ body, response }) {
    const { messages, handOff } = JSON.parse(body);
    if (messages[0].metadata) send();
    const deltas = messages[0].metadata || handOff ? [] : turn();
    const last = { type: handOff ? "stream_handoff" : "message_stream_complete" };
    const name = (it) => (it === "v1" ? "delta_encoding" : it !== last && "delta");
    events(response, ["v1", ...deltas, last], name);
  },
};

/** The messages of ChatGPT's socket, for a turn that was handed off to it. */
export const chatGptFrames = () =>
  turn().map((delta) => {
    const payload = { encoded_item: `event: delta\ndata: ${json(delta)}\n\n` };
    return json([{ payload: { type: "conversation-turn-stream", payload } }]);
  });
