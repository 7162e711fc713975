// A chat on LangGraph's `useStream`. The query names the server, the hook, and a thread to reopen.

import { useStream as useRuns } from "@langchain/langgraph-sdk/react";
import { useStream as useCommands } from "@langchain/react";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const APPROVAL = { decisions: [{ type: "approve" }] };

const HOOKS = {
  runs(options) {
    const stream = useRuns(options);
    return [stream, () => stream.submit(null, { command: { resume: APPROVAL } })];
  },
  commands(options) {
    const stream = useCommands(options);
    return [stream, () => stream.respond(APPROVAL, { interruptId: stream.interrupt.id })];
  },
  socket: (options) => HOOKS.commands({ ...options, transport: "websocket" }),
};

function Chat() {
  const [threadId, onThreadId] = useState(query.get("thread"));
  const options = { apiUrl: query.get("server"), assistantId: "agent", threadId, onThreadId };
  const [stream, approve] = HOOKS[query.get("hook")](options);
  const send = () =>
    stream.submit({
      messages: [{ type: "human", content: document.querySelector("input").value }],
    });
  const button = (text, onClick) =>
    h("button", { type: "button", onClick, disabled: stream.isLoading }, text);
  return h(
    "main",
    { "data-thread": threadId },
    stream.messages.map(({ content }, key) => h("p", { key }, JSON.stringify(content))),
    h("input"),
    button("Send", send),
    stream.interrupt && button("Approve", approve),
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(h(Chat));
