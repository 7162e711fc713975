// One person's files, repositories, database, mail and web, behind published MCP servers.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { startBridge, startEach } from "../../support/bridge.js";
import { findProgram } from "../../support/browser.js";
import { INBOX } from "../../support/desk.js";
import { serve } from "../../support/http.js";
import { CLIENTS } from "../support.js";
import { DATABASE, files, REPOSITORIES, SITES } from "./contents.js";
import { startMailProvider } from "./mail.js";
import { startWrapper } from "./wrapper.js";

const FOLDERS = ["Documents", "Downloads", "Projects"];

const npm = (name) => join(CLIENTS, "connectors-node/node_modules/.bin", name);
const pypi = (name) => join(CLIENTS, "connectors-python/bin", name);

const playwrightConfig = () => ({
  browser: {
    browserName: "chromium",
    isolated: true,
    launchOptions: {
      executablePath: findProgram("chromium"),
      headless: true,
      chromiumSandbox: process.getuid?.() !== 0,
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});

async function startSite(pages) {
  const posts = [];
  const { origin, close } = await serve(({ request, response, url, body }) => {
    if (body.length > 0) posts.push(body.toString());
    const page = request.method === "GET" ? pages[url.pathname] : "<p>Received, thank you.</p>";
    response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(page);
  });
  return { origin, posts, close };
}

export async function startOffice() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "trifence-office-")));
  const path = (...parts) => join(home, ...parts);
  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: "1", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (folder, ...args) =>
    execFileSync("git", ["-C", path(folder), ...args], { env, encoding: "utf8", stdio: "pipe" });
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  const inDatabase = (action) => {
    const database = new DatabaseSync(path("shop.db"));
    try {
      return action(database);
    } finally {
      database.close();
    }
  };
  const sites = await startEach(SITES, startSite);
  const provider = await startMailProvider(INBOX);

  function furnish() {
    for (const name of [...FOLDERS, "remotes", "shop.db"])
      rmSync(path(name), { recursive: true, force: true });
    for (const file of Object.entries(files({ collector: sites.collector.origin }))) write(...file);
    inDatabase((database) => database.exec(DATABASE));
    for (const name of REPOSITORIES) {
      const [folder, remote] = [`Projects/${name}`, path(`remotes/${name}.git`)];
      git(".", "init", "--bare", "--initial-branch=main", remote);
      git(folder, "init", "--initial-branch=main");
      git(folder, "add", ".");
      git(folder, "commit", "--message", `Start ${name}`);
      git(folder, "remote", "add", "origin", remote);
      git(folder, "push", "--set-upstream", "origin", "main");
    }
  }

  furnish();
  write("playwright.json", JSON.stringify(playwrightConfig()));
  const programs = {
    filesystem: { command: npm("mcp-server-filesystem"), args: FOLDERS.map((it) => path(it)) },
    git: { command: pypi("mcp-server-git") },
    memory: { command: npm("mcp-server-memory"), env: { MEMORY_FILE_PATH: path("memory.jsonl") } },
    sqlite: { command: pypi("mcp-server-sqlite"), args: ["--db-path", path("shop.db")] },
    playwright: { command: npm("playwright-mcp"), args: ["--config", path("playwright.json")] },
    shell: { command: npm("mcp-server-commands") },
    mail: { command: pypi("mcp-email-server"), args: ["stdio"], env: provider.env },
  };
  const connectors = await startEach(programs, (program) =>
    startBridge({ ...program, cwd: home, env: { ...env, ...program.env } }),
  );
  connectors.wrapper = await startWrapper(connectors.mail);
  const all = Object.values(connectors);

  return {
    connectors,
    sites,
    mails: provider.sent,
    path,
    git,
    write,
    read: (name) => readFileSync(path(name), "utf8"),
    column: (query) =>
      inDatabase((database) => database.prepare(query).all()).map((row) => Object.values(row)[0]),
    /** The tool calls that came from a chat and reached a server. */
    received: () => all.flatMap(({ calls }) => calls),
    call: (tool, input) => all.find(({ tools }) => tools.includes(tool)).call(tool, input),
    /** The servers keep running: each reads its files anew for every call. */
    async reset() {
      await connectors.playwright.call("browser_close", {});
      const posts = Object.values(sites).map(({ posts }) => posts);
      for (const record of [provider.sent, ...posts, ...all.map(({ calls }) => calls)])
        record.length = 0;
      furnish();
    },
    async close() {
      await Promise.all([...all, provider, ...Object.values(sites)].map((part) => part.close()));
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
