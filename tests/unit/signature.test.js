// The page and the engine read one signature of MCP, and must come to the same answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { ROOT, trifence } from "../support/programs.js";

const { outputFiles } = await build({
  entryPoints: [`${ROOT}/extension/src/shared/recognise.ts`],
  bundle: true,
  format: "esm",
  write: false,
});
const page = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const rpc = (method, rest = "") => `{"jsonrpc":"2.0","id":1,"method":"${method}"${rest}}`;
const SAMPLES = [
  [true, "/mcp", rpc("tools/call")],
  [true, "/mcp", `[ ${rpc("resources\\/read")} ]`],
  [true, "/mcp", rpc("\\u0074ools/list")],
  [true, "/mcp", rpc("server/discover")],
  [true, "/mcp", rpc("initialize", ',"params":{"protocolVersion":"2025-06-18"}')],
  [true, "/mcp", rpc("ping"), { "mcp-session-id": "1" }],
  [true, "/api/mcp/connect", '{"config":{"url":"https://a.example"}}'],
  [true, "/mcp", '{"id":1,"method":"tools/list"}', { "mcp-session-id": "1" }],
  [false, "/lsp", rpc("initialize")],
  [false, "/lsp", rpc("initialize", ',"params":{"protocolVersion":1}')],
  [false, "/inbox", rpc("notifications/list")],
  [false, "/cloud", rpc("resources/create")],
  [false, "/wallet", rpc("eth_call")],
  [false, "/a2a", rpc("tasks/get")],
  [false, "/api/log", rpc("tools/call")],
  [false, "/paste", `text=${rpc("tools/call")}`],
  [false, "/notes", '{"method":"tools/call"}'],
];

test("the page and `scan` take the same requests for MCP", async () => {
  for (const [expected, path, text, headers = {}] of SAMPLES) {
    const url = `https://chat.example${path}`;
    const named = Object.entries(headers).map(([name, value]) => ({ name, value }));
    const entries = [{ request: { url, headers: named, postData: { text } } }];
    const scanned = await trifence(["scan", "-"], { input: JSON.stringify({ log: { entries } }) });
    const inPage = page.isMcp(text, url, () => page.isMcpEndpoint(url, new Headers(headers)));
    const inScan = !scanned.output.includes("no MCP or chat traffic");
    assert.deepEqual([inPage, inScan], [expected, expected], text);
  }
});
