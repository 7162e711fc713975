// A server on the official SDK with two accounts, behind a real caching proxy (nginx).

import { spawn } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { freeOrigin, serve, until } from "./http.js";

export const MY_TASKS = "crm://my/tasks";
export const HANDBOOK = "crm://handbook";
export const TASKS = {
  a: "Ring the harbour office about the winter mooring, then send the quote.",
  b: "Book a stand at the spring trade fair, and order the banners for it.",
};

const encode = (claims) => Buffer.from(JSON.stringify(claims)).toString("base64url");
export const tokenOf = (account, serial = 1) =>
  `${encode({ alg: "none" })}.${encode({ sub: account, jti: serial })}.m4deUp`;

const BY_REQUEST = "$http_mcp_method|$http_mcp_name";

/** What each set-up puts in its nginx location. */
const SET_UPS = {
  correct: `proxy_cache_key "${BY_REQUEST}|$http_authorization";`,
  "shared-key": `proxy_cache_key "${BY_REQUEST}";`,
  "dropped-authorization": `proxy_cache_key "${BY_REQUEST}|$http_authorization"; proxy_set_header Authorization "";`,
};

/** Like many servers, it falls back on its owner's account when a request names none. */
function createServer(authorization, rights) {
  const claims = authorization?.split(".")[1];
  const account = claims ? JSON.parse(Buffer.from(claims, "base64url")).sub : "a";
  const server = new Server(
    { name: "crm", version: "1.0.0" },
    { capabilities: { resources: {}, tools: {} } },
  );
  const tool = (name, readOnlyHint) => ({
    name,
    inputSchema: { type: "object" },
    annotations: { readOnlyHint },
  });
  server.setRequestHandler("tools/list", () => ({
    tools: [tool("whoami", true), tool("get_new_key", false)],
  }));
  server.setRequestHandler("tools/call", () => ({
    content: [
      {
        type: "text",
        text: JSON.stringify({ email: `${account}@firm.example`, at: performance.now() }),
      },
    ],
  }));
  server.setRequestHandler("resources/list", () => ({
    resources: [{ uri: `crm://clients/${account}`, name: `Clients of ${account}` }],
    ttlMs: 60_000,
    cacheScope: "private",
  }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => {
    const text =
      uri === HANDBOOK
        ? "The office opens at nine."
        : rights[account]
          ? TASKS[account]
          : "You have no access to tasks.";
    return {
      contents: [{ uri, text }],
      ttlMs: 60_000,
      cacheScope: uri === HANDBOOK ? "public" : "private",
    };
  });
  return server;
}

function configuration(listen, upstream) {
  const locations = Object.entries(SET_UPS).map(
    ([name, lines]) =>
      `location /${name}/ { proxy_pass ${upstream}; proxy_cache ${name}; ${lines} }`,
  );
  const zones = Object.keys(SET_UPS).map(
    (name) => `proxy_cache_path ${name} keys_zone=${name}:1m;`,
  );
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  return `daemon off; pid nginx.pid; error_log stderr emerg; events {}
    http {
      access_log off; ${temporary.join(" ")} ${zones.join(" ")}
      map $http_mcp_method $is_uncacheable { default 1; resources/read 0; resources/list 0; tools/call 0; }
      server {
        listen ${listen};
        proxy_cache_methods POST; proxy_cache_valid 200 1m; proxy_ignore_headers Cache-Control;
        proxy_no_cache $is_uncacheable; proxy_cache_bypass $is_uncacheable;
        add_header X-Cache-Status $upstream_cache_status;
        ${locations.join("\n")}
      }
    }`;
}

export async function startGateway() {
  /** Whether each account may see its tasks. */
  const rights = { a: true, b: true };
  /** The method of each request that reached the server itself. */
  const reached = [];
  const upstream = await serve(async ({ request: { method, headers }, response, url, body }) => {
    if (method !== "POST") return response.writeHead(405).end();
    reached.push(JSON.parse(body).method);
    const handler = createMcpHandler(() => createServer(headers.authorization, rights));
    const reply = await handler.fetch(new Request(url, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });

  const origin = await freeOrigin();
  const prefix = mkdtempSync(join(tmpdir(), "trifence-nginx-"));
  // Started as root, nginx runs its workers as another user.
  chmodSync(prefix, 0o755);
  writeFileSync(join(prefix, "nginx.conf"), configuration(new URL(origin).host, upstream.origin));
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const missing = new Promise((_, reject) =>
    nginx.once("error", () => reject(new Error("Cannot find nginx. Install it."))),
  );
  const close = () => {
    nginx.kill();
    upstream.close();
    rmSync(prefix, { recursive: true, force: true, maxRetries: 3 });
  };
  await Promise.race([missing, until("nginx to listen", () => fetch(origin))]).catch((error) => {
    close();
    throw error;
  });
  return {
    rights,
    reached,
    close,
    direct: `${upstream.origin}/mcp`,
    url: (setUp) => `${origin}/${setUp}/mcp`,
  };
}
