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
import { longestRunsIn, textsIn } from "./corpus.js";
import { compare, quantile, report, sideBySide } from "./measure.js";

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

const messages = corpus && { texts: textsIn(corpus), runs: longestRunsIn(corpus) };
const site = await serve(async ({ url, response }) => {
  const type = (type) => response.setHeader("content-type", type);
  // An isolated page has a finer clock.
  if (url.pathname === "/engine") {
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("cross-origin-embedder-policy", "require-corp");
  }
  if (FILES[url.pathname])
    return type("text/javascript").end(readFileSync(join(ROOT, FILES[url.pathname])));
  if (url.pathname === "/messages")
    return type("application/json; charset=utf-8").end(JSON.stringify(messages));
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
function fetches(page, count, url, body, pause = 0) {
  return page.evaluate(
    async (count, url, body, pause) => {
      let total = 0;
      for (let n = 0; n < count; n++) {
        const start = performance.now();
        await (await fetch(url, body ? { method: "POST", body } : {})).text();
        total += performance.now() - start;
        if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
      }
      return total / count;
    },
    count,
    url,
    body,
    pause,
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

const EXCHANGES = {
  "1 KB tool call": (page) => fetches(page, 30, "/mcp?size=100", toolCall(1000)),
  "100 KB result": (page) => fetches(page, 8, "/mcp?size=100000", toolCall(20)),
  // A model takes far longer than this to read a result and make its next call.
  "100 KB result, 100 ms apart": (page) => fetches(page, 4, "/mcp?size=100000", toolCall(20), 100),
};

async function inPages(name, guarded, bare) {
  const pages = [await guarded.open(site.origin), await bare.open(site.origin)];
  const both = (rounds, measure) => sideBySide(rounds, ...pages.map((page) => () => measure(page)));
  compare("page load", name, await both(101, pageLoad));
  compare("other fetches", name, await both(61, (page) => fetches(page, 30, "/other?size=1000")));
  for (const [title, measure] of Object.entries(EXCHANGES))
    compare(title, name, await both(15, measure));
  const firstEvent = await pages[0].evaluate(async (body) => {
    const start = performance.now();
    await (await fetch("/stream?size=100", { method: "POST", body })).body.getReader().read();
    return performance.now() - start;
  }, toolCall(20));
  report("first event, with the second sent at 500 ms", name, `${firstEvent.toFixed(0)} ms`);
  await Promise.all(pages.map((page) => page.close()));
}

/** What it costs only to carry traffic to the background and back. */
async function withoutEngine(name, empty, bare) {
  const pages = [await empty.open(site.origin), await bare.open(site.origin)];
  for (const [title, measure] of Object.entries(EXCHANGES)) {
    const times = await sideBySide(15, ...pages.map((page) => () => measure(page)));
    compare(`${title}, with no engine`, name, times);
  }
  await Promise.all(pages.map((page) => page.close()));
}

async function engineAlone(name, bare) {
  const page = await bare.open(`${site.origin}/engine`);
  await page.waitForFunction(() => window.engine);
  const run =
    (method, ...args) =>
    () =>
      page.evaluate((method, args) => engine[method](...args), method, args);
  const pair = async (title, rounds, ...sides) =>
    compare(title, name, await sideBySide(rounds, ...sides));
  await pair(
    "10,000 calls against 1,000",
    5,
    run("conversation", 10_000, PROSE),
    run("conversation", 1000, PROSE),
  );
  report("engine memory after 10,000 calls", name, `${(await run("megabytes")()).toFixed(0)} MB`);
  await pair(
    "a 1 MB result against 100 KB",
    5,
    run("message", prose(1e6)),
    run("message", prose(1e5)),
  );
  if (messages) {
    await page.evaluate(async () => {
      window.messages = await (await fetch("/messages")).json();
    });
    await pair("the corpus, against parsing it", 5, run("corpus"), run("parse"));
    await pair("a tool list, against the same list again", 5, run("lists", 0), run("lists", 1));
    // The first round only warms up.
    const { verdicts, totals, saves } = await run("runs")().then(run("runs"));
    const spread = (times) =>
      [0.5, 0.99, 1].map((it) => quantile(times, it).toFixed(2)).join(" / ");
    report("longest runs: messages", name, totals.length);
    report("  median / 99% / most: until a verdict", name, `${spread(verdicts)} ms`);
    report("  median / 99% / most: all of a message", name, `${spread(totals)} ms`);
    report("  median / 99% / most: saving its tab", name, `${spread(saves)} ms`);
  }
  await page.close();
}

async function coldStart(session) {
  const page = await session.open(site.origin);
  return async () => {
    await fetches(page, 1, "/mcp", toolCall(20));
    await session.stopWorker();
    await sleep(300);
    return fetches(page, 1, "/mcp", toolCall(20));
  };
}

async function inBrowser(name) {
  const [guarded, bare] = [await launch(name), await launch(name, { install: "none" })];
  await closeTabs(guarded);
  await inPages(name, guarded, bare);
  await engineAlone(name, bare);
  const empty = await withEmptyEngine(name);
  await closeTabs(empty);
  await withoutEngine(name, empty, bare);
  await bare.close();
  const starts = await sideBySide(15, await coldStart(guarded), await coldStart(empty));
  compare("cold start, against an empty module", name, starts);
  await Promise.all([guarded.close(), empty.close()]);
}

/** `YARA_PYTHON` names a Python that has cisco-ai-mcp-scanner, for the optional baseline. */
async function onCommandLine() {
  const input = messages.texts
    .map(
      ([tab, { url }, text]) =>
        `{"conversation":"${tab}","server":"${url}","from":"server","message":${text}}\n`,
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
