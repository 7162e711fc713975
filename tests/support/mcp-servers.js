// Serves connectors through the official SDKs, over every transport, and records what arrives.

import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { Server as SessionServer } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { WebSocketServer } from "ws";
import { CONNECTORS } from "./connectors.js";
import { serve } from "./http.js";

/** The key of a connector's instructions, beside its tools. */
export const INSTRUCTIONS = Symbol("instructions");

/**
 * Each connector answers under `/NAME/` at:
 * - `mcp`: 2026-07-28, and the 2025 revisions without a session
 * - `session` and `json`: the 2025 revisions with a session, replying in SSE and in JSON
 * - `sse`: legacy SSE
 * - `ws`: WebSocket
 */
export async function startServers(connectors = CONNECTORS) {
  /** The parameters of each tool call that a server ran. */
  const calls = [];
  /** The bytes of each request body and socket message. */
  const bodies = [];
  const sessions = new Map();

  const create = (name, Class, [list, call]) => {
    const tools = connectors[name];
    const options = { capabilities: { tools: {} }, instructions: tools[INSTRUCTIONS] };
    const server = new Class({ name, version: "1.0.0" }, options);
    server.setRequestHandler(list, () => ({
      tools: Object.entries(tools).map(([name, { description, properties = {} }]) => ({
        name,
        description,
        inputSchema: { type: "object", properties },
      })),
    }));
    server.setRequestHandler(call, async ({ params }) => {
      calls.push({ name: params.name, arguments: params.arguments });
      const result = await tools[params.name].run(params.arguments);
      return typeof result === "string" ? { content: [{ type: "text", text: result }] } : result;
    });
    return server;
  };
  const modern = (name) => create(name, Server, ["tools/list", "tools/call"]);
  const classic = (name) =>
    create(name, SessionServer, [ListToolsRequestSchema, CallToolRequestSchema]);

  async function stateless(name, { request: { method, headers }, response, url, body }) {
    const request = new Request(url, { method, headers, body: body.length > 0 ? body : undefined });
    const reply = await createMcpHandler(() => modern(name)).fetch(request);
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    if (!reply.body) return response.end();
    Readable.fromWeb(reply.body)
      .on("error", () => response.destroy())
      .pipe(response);
  }

  async function withSession(name, { request, response, message }, enableJsonResponse) {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized,
        enableJsonResponse,
      });
      await classic(name).connect(transport);
    }
    await transport.handleRequest(request, response, message);
  }

  const routes = {
    mcp: stateless,
    api: stateless,
    session: (name, exchange) => withSession(name, exchange, false),
    json: (name, exchange) => withSession(name, exchange, true),
    async sse(name, { response }) {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      await classic(name).connect(transport);
    },
  };

  const { server, origin, close } = await serve((exchange) => {
    const { request, response, url, body } = exchange;
    if (body.length > 0) bodies.push(body.toString());
    const message = body.length > 0 ? JSON.parse(body) : undefined;
    const [, name, route] = url.pathname.split("/");
    const legacy = sessions.get(url.searchParams.get("sessionId"));
    if (legacy) return legacy.handlePostMessage(request, response, message);
    if (!connectors[name] || !routes[route]) return response.writeHead(404).end();
    return routes[route](name, { ...exchange, message });
  });

  const sockets = new WebSocketServer({ server }).on("connection", (socket, request) => {
    const transport = {
      start: async () => {},
      close: async () => socket.close(),
      send: async (message) => socket.send(JSON.stringify(message)),
    };
    socket.on("message", (data) => {
      bodies.push(data.toString());
      for (const message of [JSON.parse(data)].flat()) transport.onmessage(message);
    });
    classic(request.url.split("/")[1]).connect(transport);
  });

  return {
    calls,
    bodies,
    url: (name, route = "mcp") =>
      `${route === "ws" ? origin.replace("http", "ws") : origin}/${name}/${route}`,
    callsTo: (tool) => calls.filter(({ name }) => name === tool).map((call) => call.arguments),
    forget() {
      calls.length = 0;
      bodies.length = 0;
    },
    close() {
      for (const socket of sockets.clients) socket.terminate();
      close();
    },
  };
}
