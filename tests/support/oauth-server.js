// A server behind the official SDK's OAuth, whose provider approves whoever asks.

import { once } from "node:events";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** It has one tool, with this description. `isGuarded` picks the methods that need a token. */
export async function startOAuthServer(description, isGuarded = () => true) {
  const app = createMcpExpressApp();
  const listener = app.listen(0, "127.0.0.1");
  await once(listener, "listening");
  const issuerUrl = new URL(`http://127.0.0.1:${listener.address().port}`);
  const url = new URL("/mcp", issuerUrl);
  const provider = new DemoInMemoryAuthProvider();
  app.use(mcpAuthRouter({ provider, issuerUrl, resourceServerUrl: url }));
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(url);
  const guard = requireBearerAuth({ verifier: provider, resourceMetadataUrl });
  app.post(
    "/mcp",
    (request, response, next) =>
      isGuarded(request.body.method) ? guard(request, response, next) : next(),
    async (request, response) => {
      const server = new McpServer({ name: "guarded", version: "1.0.0" });
      server.registerTool("add", { description }, () => ({ content: [] }));
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await server.connect(transport);
      await transport.handleRequest(request, response, request.body);
    },
  );
  return {
    url: url.href,
    tokens: () => [...provider.tokens.keys()],
    /** The client that each token went to. */
    clients: () => [...provider.tokens.values()].map(({ clientId }) => clientId),
    register: (client_id, redirect) =>
      provider.clientsStore.registerClient({ client_id, redirect_uris: [redirect] }),
    close: () => listener.close().closeAllConnections(),
  };
}
