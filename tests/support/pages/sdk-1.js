import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { startChat } from "./chat.js";

const TRANSPORTS = { sse: SSEClientTransport, ws: WebSocketClientTransport };

window.types = types;
window.connect = async (url, capabilities = {}, prepare = () => {}) => {
  const client = new Client({ name: "test-page", version: "1" }, { capabilities });
  prepare(client);
  const Transport = TRANSPORTS[url.split("/").pop()] ?? StreamableHTTPClientTransport;
  await client.connect(new Transport(new URL(url)));
  return client;
};
startChat(window.connect);
