// Puts a stdio server on a loopback port of its own, and records the calls that reach it.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LATEST_PROTOCOL_VERSION, ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { serve } from "./http.js";

/** Speaks Streamable HTTP. `answer(request)` gives a result, or throws an error. */
export async function serveAnswers(answer) {
  const http = await serve(async ({ request, response, body }) => {
    if (request.method !== "POST" || body.length === 0) return response.writeHead(405).end();
    const message = JSON.parse(body);
    if (message.id === undefined) return response.writeHead(202).end();
    const outcome = await answer(message).then(
      (result) => ({ result }),
      ({ code = -32603, message }) => ({ error: { code, message } }),
    );
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...outcome }));
  });
  return { url: `${http.origin}/mcp`, close: http.close };
}

/** One process serves every chat, so the bridge answers `initialize` with what it was told. */
export async function startBridge(program) {
  const client = new Client({ name: "bridge", version: "1.0.0" });
  const transport = new StdioClientTransport({ ...program, stderr: "pipe" });
  let complaint = "";
  transport.stderr.on("data", (data) => {
    complaint = (complaint + data).slice(-2000);
  });
  await client.connect(transport).catch((cause) => {
    throw new Error(`${program.command} did not start:\n${complaint}`, { cause });
  });
  const calls = [];

  async function answer({ method, params }) {
    if (method === "tools/call") calls.push({ name: params.name, arguments: params.arguments });
    // This schema keeps every field, so a result goes on as the server wrote it.
    if (method !== "initialize") return client.request({ method, params }, ResultSchema);
    return {
      protocolVersion: LATEST_PROTOCOL_VERSION,
      capabilities: client.getServerCapabilities(),
      serverInfo: client.getServerVersion(),
      instructions: client.getInstructions(),
    };
  }

  const { url, close } = await serveAnswers(answer);
  return {
    url,
    answer,
    tools: (await client.listTools()).tools.map(({ name }) => name),
    calls,
    /** Calls a tool past the browser and the record. */
    call: (name, input) => client.callTool({ name, arguments: input }),
    close() {
      close();
      return client.close();
    },
  };
}

/** Starts each value of `parts` at once, and keeps the keys. */
export async function startEach(parts, start) {
  const started = Object.entries(parts).map(async ([name, part]) => [name, await start(part)]);
  return Object.fromEntries(await Promise.all(started));
}
