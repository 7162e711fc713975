// A server on its standard streams that says what a test has put in its first argument, as JSON:
// by method, a `result`, an `error` or a `raw` line, and what it `changesTo` once given.
// It notes each method in the file `HEARD`.

import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { capabilities = { tools: {} }, ...replies } = JSON.parse(process.argv[2]);
replies.initialize ??= {
  result: {
    protocolVersion: "2025-06-18",
    capabilities,
    serverInfo: { name: "scripted", version: "1" },
  },
};

console.log("[INFO] Listening");
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (process.env.HEARD) appendFileSync(process.env.HEARD, `${method}\n`);
  const { raw, changesTo, ...reply } = replies[params?.cursor ?? method] ?? {
    error: { code: -32601, message: "Method not found" },
  };
  if (id !== undefined) console.log(raw ?? JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  if (changesTo) {
    replies[method] = changesTo;
    console.log(JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" }));
  }
}
