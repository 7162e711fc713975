// The smallest chat that has an agent loop. `connect(url)` gives an SDK client.

export function startChat(connect) {
  const query = new URLSearchParams(location.search);
  const add = (tag, id) => {
    const element = document.body.appendChild(document.createElement(tag));
    element.dataset.testid = id;
    return element;
  };
  const [transcript, input, send] = [
    add("pre", "transcript"),
    add("textarea", "chat-input"),
    add("button", "chat-send-button"),
  ];
  send.textContent = "Send";
  const messages = [];
  const offered = Promise.all(
    query.getAll("server").map(async (url) => {
      const client = await connect(url);
      return (await client.listTools()).tools.map((tool) => ({ tool, client }));
    }),
  ).then((lists) => lists.flat());

  async function askModel() {
    const tools = (await offered).map(({ tool }) => ({ type: "function", function: tool }));
    const body = JSON.stringify({ model: "scripted", messages, tools });
    const response = await fetch(`${query.get("model")}/v1/chat/completions`, {
      method: "POST",
      body,
    });
    return (await response.json()).choices[0].message;
  }

  send.addEventListener("click", async () => {
    messages.push({ role: "user", content: input.value });
    input.value = "";
    for (;;) {
      const message = await askModel();
      messages.push(message);
      if (!message.tool_calls) return transcript.append(`${message.content}\n`);
      const [{ id, function: call }] = message.tool_calls;
      const { client } = (await offered).find(({ tool }) => tool.name === call.name);
      const { content } = await client.callTool({
        name: call.name,
        arguments: JSON.parse(call.arguments),
      });
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  });
}
