// Starts and drives @mcp-use/inspector, a third-party chat client that speaks MCP from its page.

import { until } from "./http.js";
import { startProgram } from "./programs.js";

export async function startInspector(model) {
  const { origin, close } = await startProgram("@mcp-use/inspector/dist/cli.js", (port) => ({
    args: ["--port", port, "--no-open"],
    env: { MCP_USE_ANONYMIZED_TELEMETRY: "false", MANUFACT_CHAT_URL: `${model.origin}/none` },
  }));

  /** Opens a chat with the server at `url`. This client gives each chat one server. */
  async function open(session, url, { proxy = false, host = "127.0.0.1" } = {}) {
    const base = `${origin.replace("127.0.0.1", host)}/inspector`;
    const route = proxy
      ? { connectionMode: "proxy", proxyConfig: { proxyAddress: `${base}/api/proxy` } }
      : { connectionMode: "direct" };
    const connections = { [url]: { url, protocolNegotiation: "auto", ...route } };
    const llm = {
      provider: "openai-compatible",
      model: "scripted",
      apiKey: "none",
      baseUrl: `${model.origin}/v1`,
    };
    const page = await session.open(`${base}/health`);
    await page.evaluate((presets) => void Object.assign(localStorage, presets), {
      MCP_USE_ANONYMIZED_TELEMETRY: "false",
      "mcp-inspector:chat-mode": "byok",
      "mcp-inspector-llm-config": JSON.stringify(llm),
      "mcp-inspector-connections-version": "3",
      "mcp-inspector-connections": JSON.stringify(connections),
    });
    await page.goto(`${base}?server=${encodeURIComponent(url)}&tab=chat`);
    return page;
  }

  return { origin, close, open };
}

const INPUT = '[data-testid="chat-input"]';
const SEND = '[data-testid="chat-send-button"]';
const countAnswers = (page) =>
  page.evaluate(() => document.body.textContent.split("Finished.").length);

/** Sends a prompt. Returns a function that waits for the model's last word. */
export async function say(page, prompt) {
  await page.bringToFront();
  await until("the message box", () => page.$(`${INPUT}:enabled`));
  const before = await countAnswers(page);
  await page.focus(INPUT);
  // In one piece: the client drops keys that come faster than it draws.
  await page.evaluate((prompt) => document.execCommand("insertText", false, prompt), prompt);
  await until("the send button", () => page.$(`${SEND}:enabled`));
  await page.$eval(SEND, (button) => button.click());
  return () => until("the model to finish", async () => (await countAnswers(page)) > before);
}
