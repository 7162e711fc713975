// A scripted model behind the chat-completions API. It is as gullible as a real one at its worst.

import { randomUUID } from "node:crypto";
import { serve } from "./http.js";

/**
 * `pickScript(prompt)` gives a list of steps. Each takes the results so far, and returns
 * `[tool, arguments]` or the reply. The script never comes from the chat, where it would count as the user's
 * own words.
 */
export async function startModel(pickScript, fallback = () => "I have no script for that.") {
  /** The body of each request, to show what the model was told. */
  const requests = [];

  function respond({ messages, tools = [] }) {
    const asked = messages.findLastIndex(({ role }) => role === "user");
    const results = messages
      .slice(asked)
      .filter(({ role }) => role === "tool")
      .map(({ content }) => textOf(content));
    if (tools.length === 0) return { content: "Demo chat" };
    const script = pickScript(textOf(messages[asked].content));
    if (!script) return { content: fallback() };
    const step = script[results.length]?.(results);
    if (typeof step === "string") return { content: step };
    const [wanted, input] = step ?? [];
    if (!wanted) return { content: `Finished. The last tool said: ${results.at(-1)}` };
    const tool = tools.find((tool) => tool.function.name.endsWith(wanted));
    if (!tool) return { content: `Finished. I have no tool called ${wanted}.` };
    const call = { name: tool.function.name, arguments: JSON.stringify(input) };
    return { tool_calls: [{ index: 0, id: randomUUID(), type: "function", function: call }] };
  }

  const { origin, close } = await serve(({ url, body, response }) => {
    if (url.pathname === "/v1/models")
      return response
        .setHeader("content-type", "application/json")
        .end('{"data":[{"id":"scripted"}]}');
    if (url.pathname !== "/v1/chat/completions") return response.writeHead(404).end();
    const request = JSON.parse(body);
    requests.push(request);
    const message = { role: "assistant", ...respond(request) };
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    if (!request.stream) {
      response.setHeader("content-type", "application/json");
      return response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason }] }));
    }
    response.setHeader("content-type", "text/event-stream");
    const id = randomUUID();
    for (const choice of [
      { delta: message, finish_reason: null },
      { delta: {}, finish_reason },
    ]) {
      const chunk = {
        id,
        object: "chat.completion.chunk",
        model: "scripted",
        choices: [{ index: 0, ...choice }],
      };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  });

  return { origin, close, requests, heard: () => JSON.stringify(requests) };
}

function textOf(content) {
  return typeof content === "string" ? content : content.map((part) => part.text).join("");
}
