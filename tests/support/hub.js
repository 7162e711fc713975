// Offers the tools of several bridged servers at one address, for a chat that takes only one.

import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { serveAnswers } from "./bridge.js";

/** Instructions, definitions and results go on as the servers wrote them. */
export function startHub(name, bridges) {
  const askAll = (request) => Promise.all(bridges.map((bridge) => bridge.answer(request)));

  return serveAnswers(async (request) => {
    switch (request.method) {
      case "initialize": {
        const greetings = await askAll(request);
        return {
          protocolVersion: greetings[0].protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name, version: "1.0.0" },
          instructions: greetings.flatMap((it) => it.instructions ?? []).join("\n\n"),
        };
      }
      case "ping":
        return {};
      case "tools/list":
        return { tools: (await askAll(request)).flatMap(({ tools }) => tools) };
      case "tools/call": {
        const owner = bridges.find(({ tools }) => tools.includes(request.params.name));
        if (owner) return owner.answer(request);
        throw Object.assign(new Error("Unknown tool"), { code: ErrorCode.InvalidParams });
      }
      default:
        throw Object.assign(new Error("Method not found"), { code: ErrorCode.MethodNotFound });
    }
  });
}
