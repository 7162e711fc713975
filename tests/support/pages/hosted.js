// The pages of hosted chats. Each client's `start(words)` runs a turn as far as the host's
// question, and resolves to a function that approves.

import { HttpAgent } from "@ag-ui/client";
import { useChat } from "@ai-sdk/react";
import Anthropic from "@anthropic-ai/sdk";
import { lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import OpenAI from "openai";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const CHAT = "11111111-2222-4333-8444-555555555555";
const CLAUDE = "/api/organizations/o";
const RPC = "/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService";
const SDK_OPTIONS = { apiKey: "none", dangerouslyAllowBrowser: true, maxRetries: 0 };

/** All that the page has read from its host. */
window.read = [];

async function post(url, body, type = "application/json") {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": type },
    body: body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  window.read.push(await response.text());
}

function xhr(method, url, body) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { onload: resolve, onerror: reject });
    request.open(method, url);
    request.send(body && JSON.stringify(body));
  });
}

async function when(probe) {
  while (!probe()) await new Promise((resolve) => setTimeout(resolve, 10));
  return probe();
}

async function chatGpt(words, handOff) {
  const url = "/backend-api/f/conversation";
  await post(url, {
    handOff,
    messages: [{ id: "m0", author: { role: "user" }, content: { parts: [words] } }],
  });
  if (handOff) {
    // The real socket has this for its host.
    const socket = new WebSocket(`ws://${location.host}/ws.chatgpt.com/`);
    await new Promise((resolve) => socket.addEventListener("close", resolve));
  }
  const from_client = { type: "allow", target_message_id: "m3", remember_answer: false };
  return () =>
    post(url, {
      conversation_id: CHAT,
      messages: [
        { id: "m5", author: { role: "tool" }, metadata: { jit_plugin_data: { from_client } } },
      ],
    });
}

window.CLIENTS = {
  async "the AI SDK"(text) {
    let chat;
    function Chat() {
      chat = useChat({
        id: CHAT,
        generateId: () => `m${window.read.push("")}`,
        sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
      });
      return createElement("pre", null, JSON.stringify(chat.messages, null, 1));
    }
    createRoot(document.body.appendChild(document.createElement("div"))).render(
      createElement(Chat),
    );
    await (await when(() => chat)).sendMessage({ text });
    const parts = () => chat.messages.at(-1).parts;
    const { approval } = await when(() =>
      parts().find(({ state }) => state === "approval-requested"),
    );
    return async () => {
      await chat.addToolApprovalResponse({ id: approval.id, approved: true });
      window.read.push(
        (await when(() => parts().find(({ state, text }) => text && state === "done"))).text,
      );
    };
  },

  async "AG-UI"(content) {
    const agent = new HttpAgent({
      url: "/agent/run",
      threadId: CHAT,
      initialMessages: [{ id: "u", role: "user", content }],
    });
    await agent.runAgent({ runId: "1" });
    return () =>
      agent.runAgent({
        runId: "2",
        resume: [{ interruptId: "i", status: "resolved", payload: {} }],
      });
  },

  async "OpenAI Responses"(words) {
    const { responses } = new OpenAI({ ...SDK_OPTIONS, baseURL: `${origin}/v1` });
    const tools = [
      { type: "mcp", server_label: "office", server_url: "https://office.example/mcp" },
    ];
    const turn = async (fields) =>
      window.read.push(
        await Array.fromAsync(
          await responses.create({ model: "m", stream: true, tools, ...fields }),
        ),
      );
    await turn({ input: words });
    return () =>
      turn({
        previous_response_id: "r1",
        input: [{ type: "mcp_approval_response", approval_request_id: "c2", approve: true }],
      });
  },

  async "Anthropic Messages"(content) {
    const { beta } = new Anthropic({ ...SDK_OPTIONS, baseURL: origin });
    const mcp_servers = [{ type: "url", name: "office", url: "https://office.example/mcp" }];
    window.read.push(
      await Array.fromAsync(
        await beta.messages.create({
          model: "m",
          max_tokens: 9,
          stream: true,
          mcp_servers,
          messages: [{ role: "user", content }],
        }),
      ),
    );
    return async () => {};
  },

  "ChatGPT over SSE": (words) => chatGpt(words, false),
  "ChatGPT over its socket": (words) => chatGpt(words, true),

  async "Claude's legacy stream"(prompt) {
    const source = new EventSource(`${CLAUDE}/mcp/v2/bootstrap`);
    source.addEventListener("server_list", ({ data }) => window.read.push(data));
    await new Promise((resolve) => source.addEventListener("tools", resolve));
    source.close();
    await post(`${CLAUDE}/chat_conversations/${CHAT}/completion`, { prompt });
    return () =>
      post(`${CLAUDE}/chat_conversations/${CHAT}/tool_approval`, {
        tool_use_id: "send_mail",
        is_approved: true,
        approval_option: "once",
      });
  },

  async "Claude's Connect-RPC"(_words, { message, approval }) {
    await post(`${RPC}/PerformAction`, new Uint8Array(message), "application/proto");
    await post(`${RPC}/StreamTimeline`, new Uint8Array(5), "application/connect+proto");
    return () => post(`${RPC}/PerformAction`, new Uint8Array(approval), "application/proto");
  },

  async LibreChat(text) {
    await xhr("POST", "/api/agents/chat/openAI", { text });
    await xhr("GET", "/api/agents/chat/stream/s");
    return () =>
      xhr("POST", "/api/agents/chat/resume", {
        conversationId: CHAT,
        decisions: [{ tool_call_id: "c2", decision: "approve" }],
      });
  },
};
