// `./build.sh bench [CORPUS]`. These are benchmarks: they print figures, and nothing fails by time.

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { BROWSERS, builtFolder, launch } from "../support/browser.js";
import { closeTabs } from "../support/extension-ui.js";
import { serve } from "../support/http.js";
import { ROOT } from "../support/programs.js";
import { compare, report, sideBySide } from "./measure.js";

const [corpus] = process.argv.slice(2);
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PROSE = ["architecture", "threat-model", "using"]
  .map((name) => read(`docs/${name}.md`))
  .join("\n")
  .replace(/[ -]{3,}/g, " ");
const prose = (size) => PROSE.repeat(Math.ceil(size / PROSE.length)).slice(0, size);
const FILES = {
  "/engine.wasm": "build/engine_bg.wasm",
  "/engine/engine.js": "extension/src/generated/engine.js",
  "/baseline/engine.js": "build/baseline/engine.js",
  "/baseline/engine_bg.wasm": "build/baseline/engine_bg.wasm",
  "/page.js": "tests/bench/engine-page.js",
};

/** The corpus as a client would get it: a list for each server's tools, and each result alone. */
function corpusMessages() {
  const rows = (name) =>
    readFileSync(join(corpus, `${name}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const servers = Map.groupBy(
    [...rows("tools-benign"), ...rows("tools-directive")],
    ({ group }) => group,
  );
  const lists = [...servers.values()].map((rows) => ({ tools: rows.map(({ tool }) => tool) }));
  const results = [...rows("results-benign"), ...rows("results-directive")].map(({ text }) => ({
    content: [{ type: "text", text }],
  }));
  return [...lists, ...results].map((result, tab) => [
    tab,
    JSON.stringify({ jsonrpc: "2.0", id: 1, result }),
  ]);
}

const messages = corpus && corpusMessages();
const site = await serve(async ({ url, response }) => {
  const type = (type) => response.setHeader("content-type", type);
  if (FILES[url.pathname])
    return type("text/javascript").end(readFileSync(join(ROOT, FILES[url.pathname])));
  if (url.pathname === "/messages") return response.end(JSON.stringify(messages));
  if (url.pathname === "/engine")
    return type("text/html").end('<script type="module" src="/page.js"></script>');
  if (url.pathname === "/")
    return type("text/html").end(
      `<!doctype html><title>A page</title><script>onload = () => { document.body.offsetHeight; ready = performance.now(); }</script>${"<p>A paragraph with <a href=/a>a link</a>.</p>".repeat(2000)}`,
    );
  const reply = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    result: { content: [{ type: "text", text: prose(Number(url.searchParams.get("size"))) }] },
  });
  if (url.pathname !== "/stream") return type("application/json").end(reply);
  type("text/event-stream").write(`data: ${reply}\n\n`);
  await sleep(500);
  response.end(`data: ${reply}\n\n`);
});

const toolCall = (size) =>
  JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "search_notes", arguments: { query: prose(size) } },
  });

/** The mean time of a request, which is finer than any one reading of a browser's clock. */
function fetches(page, count, url, body) {
  return page.evaluate(
    async (count, url, body) => {
      const start = performance.now();
      for (let n = 0; n < count; n++)
        await (await fetch(url, body ? { method: "POST", body } : {})).text();
      return (performance.now() - start) / count;
    },
    count,
    url,
    body,
  );
}

/** Until the page is loaded and laid out, which a browser may do in either order. */
async function pageLoad(page) {
  await page.goto(site.origin);
  const time = await page.evaluate(() => window.ready);
  // Both browsers share the processors, and this one is still painting.
  await sleep(150);
  return time;
}

async function withEmptyEngine(name) {
  const folder = mkdtempSync(join(tmpdir(), "trifence-empty-"));
  cpSync(builtFolder(name), folder, { recursive: true });
  const swap = {
    name: "swap",
    setup: (it) =>
      it.onResolve({ filter: /generated\/engine\.js$/ }, () => ({
        path: join(import.meta.dirname, "empty-engine.js"),
      })),
  };
  await build({
    entryPoints: [join(ROOT, "extension/src/background/index.ts")],
    bundle: true,
    outfile: join(folder, "background.js"),
    plugins: [swap],
  });
  process.once("exit", () => rmSync(folder, { recursive: true }));
  return launch(name, { folder });
}

async function inBrowser(name) {
  const [guarded, bare] = [await launch(name), await launch(name, { install: "none" })];
  await closeTabs(guarded);
  const pages = [await guarded.open(site.origin), await bare.open(site.origin)];
  const both = (rounds, measure) => sideBySide(rounds, ...pages.map((page) => () => measure(page)));
  compare("page load", name, await both(61, pageLoad));
  compare("other fetches", name, await both(31, (page) => fetches(page, 30, "/other?size=1000")));
  compare(
    "1 KB tool call",
    name,
    await both(15, (page) => fetches(page, 30, "/mcp?size=100", toolCall(1000))),
  );
  compare(
    "100 KB result",
    name,
    await both(15, (page) => fetches(page, 8, "/mcp?size=100000", toolCall(20))),
  );
  const firstEvent = await pages[0].evaluate(async (body) => {
    const start = performance.now();
    await (await fetch("/stream?size=100", { method: "POST", body })).body.getReader().read();
    return performance.now() - start;
  }, toolCall(20));
  report("first event, with the second sent at 500 ms", name, `${firstEvent.toFixed(0)} ms`);

  const page = await bare.open(`${site.origin}/engine`);
  await page.waitForFunction(() => window.engine);
  const run =
    (method, ...args) =>
    () =>
      page.evaluate((method, args) => engine[method](...args), method, args);
  compare(
    "10,000 calls against 1,000",
    name,
    await sideBySide(5, run("conversation", 10_000, PROSE), run("conversation", 1000, PROSE)),
  );
  report("engine memory after 10,000 calls", name, `${(await run("megabytes")()).toFixed(0)} MB`);
  compare(
    "a 1 MB result against 100 KB",
    name,
    await sideBySide(5, run("message", prose(1e6)), run("message", prose(1e5))),
  );
  if (messages) {
    await page.evaluate(async () => {
      window.messages = await (await fetch("/messages")).json();
    });
    compare(
      "the corpus, against parsing it",
      name,
      await sideBySide(3, run("corpus"), run("parse")),
    );
  }
  await bare.close();

  const empty = await withEmptyEngine(name);
  const coldStart = async (session) => {
    const page = await session.open(site.origin);
    return async () => {
      await fetches(page, 1, "/mcp", toolCall(20));
      await session.stopWorker();
      await sleep(300);
      return fetches(page, 1, "/mcp", toolCall(20));
    };
  };
  await pages[0].close();
  compare(
    "cold start, against an empty module",
    name,
    await sideBySide(7, await coldStart(guarded), await coldStart(empty)),
  );
  await Promise.all([guarded.close(), empty.close()]);
}

/** `YARA_PYTHON` names a Python that has cisco-ai-mcp-scanner, for the optional baseline. */
async function onCommandLine() {
  const input = messages
    .map(
      ([tab, text]) =>
        `{"conversation":"${tab}","server":"https://s${tab}.example","from":"server","message":${text}}\n`,
    )
    .join("");
  const run = (command, ...args) => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(command, args, {
      input,
      maxBuffer: 1 << 28,
      env: { DO_NOT_TRACK: "1", LITELLM_LOCAL_MODEL_COST_MAP: "True" },
    });
    if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
    return { time: performance.now() - start, stdout };
  };
  const replay = () => run(join(ROOT, "dist/trifence"), "replay", "--json", "-").time;
  const python = process.env.YARA_PYTHON;
  if (!python)
    return report(
      "trifence replay on the corpus",
      "native",
      `${(await sideBySide(3, replay))[0].toFixed(0)} ms`,
    );
  const yara = () => Number(run(python, join(import.meta.dirname, "yara_baseline.py")).stdout);
  compare("YARA's scan time, against trifence replay", "native", await sideBySide(3, yara, replay));
}

console.log(`${cpus().length} × ${cpus()[0].model}`);
for (const file of ["page.js", "engine_bg.wasm"])
  report(`size of ${file}`, "", `${statSync(join(builtFolder("chromium"), file)).size} bytes`);
for (const name of BROWSERS) await inBrowser(name);
if (messages) await onCommandLine();
site.close();
