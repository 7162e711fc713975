// `trifence scan` on published servers over stdio, against the official TypeScript SDK's own listing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { folderOf, ROOT, trifence } from "../support/programs.js";

const node = (name, ...args) => ({
  command: join(ROOT, ".clients/connectors-node/node_modules/.bin", name),
  args,
});
const python = (name, ...args) => ({
  command: join(ROOT, ".clients/connectors-python/bin", name),
  args,
});

async function toolsOf(server, env) {
  const client = new Client({ name: "listing", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ ...server, env, stderr: "ignore" }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.map(({ name }) => name).sort();
}

test("seven published servers in one config are read whole, found clean, and the same again", async (t) => {
  const home = folderOf(t, {});
  execFileSync("git", ["init", "--quiet", home]);
  const mcpServers = {
    files: node("mcp-server-filesystem", home),
    memory: node("mcp-server-memory"),
    browser: node("playwright-mcp", "--headless"),
    shell: node("mcp-server-commands"),
    git: python("mcp-server-git", "--repository", home),
    sqlite: python("mcp-server-sqlite", "--db-path", join(home, "shop.db")),
    mail: python("mcp-email-server", "stdio"),
  };
  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: "1" };
  const config = join(folderOf(t, { "mcp.json": JSON.stringify({ mcpServers }) }), "mcp.json");
  const scan = () =>
    trifence(["scan", "--json", "--run", "--config", config, "--lock", join(home, "lock.json")], {
      env,
    });

  const { status, stdout, output } = await scan();
  assert.equal(status, 0, output);
  const { connectors, leakPath } = JSON.parse(stdout);
  assert.deepEqual(
    connectors.map(({ name }) => name),
    Object.keys(mcpServers),
  );
  for (const { name, tools } of connectors)
    assert.deepEqual(
      tools.map((it) => it.name),
      await toolsOf(mcpServers[name], env),
      name,
    );
  assert.ok(leakPath.private.includes("files") && leakPath.outsiders.includes("mail"));
  assert.ok(leakPath.wayOut.includes("shell") && !leakPath.wayOut.includes("memory"));
  assert.equal((await scan()).status, 0);
});
