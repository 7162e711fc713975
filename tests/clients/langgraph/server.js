// LangGraph's own development server with the agent in it, and a page for it.

import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { serve, until } from "../../support/http.js";
import { startProgram } from "../../support/programs.js";
import { CLIENTS } from "../support.js";

const MODULES = join(CLIENTS, "langgraph/node_modules");

export async function startLangGraph(model, connectorUrl) {
  const cli = join(MODULES, "@langchain/langgraph-cli/dist/cli/cli.mjs");
  const server = await startProgram(cli, (port, home) => {
    symlinkSync(MODULES, join(home, "node_modules"));
    copyFileSync(join(import.meta.dirname, "agent.js"), join(home, "agent.mjs"));
    writeFileSync(join(home, "langgraph.json"), '{"graphs":{"agent":"./agent.mjs:agent"}}');
    return {
      // It binds to the host that it is given.
      isNative: true,
      args: ["dev", "--no-browser", "--no-reload", "--host", "127.0.0.1", "--port", port],
      env: {
        LANGGRAPH_CLI_NO_ANALYTICS: "1",
        LANGSMITH_TRACING: "false",
        CONNECTOR_URL: connectorUrl,
        MODEL_URL: `${model.origin}/v1`,
      },
    };
  });
  await until("LangGraph to load its graph", async () => (await fetch(`${server.origin}/ok`)).ok);

  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "page.js")],
    bundle: true,
    write: false,
    alias: { react: join(MODULES, "react"), "react-dom": join(MODULES, "react-dom") },
    nodePaths: [MODULES],
  });
  const site = await serve(({ url, response }) => {
    const isScript = url.pathname === "/page.js";
    response
      .setHeader("content-type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`)
      .end(
        isScript ? outputFiles[0].text : '<!doctype html><body><script src="/page.js"></script>',
      );
  });

  return {
    url: (query) => `${site.origin}/?${new URLSearchParams({ server: server.origin, ...query })}`,
    close() {
      site.close();
      server.close();
    },
  };
}
