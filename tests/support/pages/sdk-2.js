import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { startChat } from "./chat.js";

window.connect = async (url) => {
  const route = url.split("/").pop();
  const options = route === "mcp" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new Client({ name: "test-page", version: "1" }, options);
  const Transport = route === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  await client.connect(new Transport(new URL(url)));
  return client;
};
startChat(window.connect);
