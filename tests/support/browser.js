// Starts a real browser with the built extension in it, cut off from everything but loopback.

import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { PENDING_WRITES, waitForPage } from "./extension-ui.js";
import { until } from "./http.js";
import { ROOT } from "./programs.js";

const manifest = JSON.parse(readFileSync(join(ROOT, "manifest.json")));
export const GECKO_ID = manifest.browser_specific_settings.gecko.id;
/** Pins the host of the extension's pages, which Firefox otherwise picks at random. */
const GECKO_HOST = "5d3c9b1a-7e40-4f28-8a66-0c2e91b7f4d5";

const PROGRAMS = {
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  firefox: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
};

/** The browsers that the tests run in. `BROWSERS=firefox` picks one. */
export const BROWSERS = process.env.BROWSERS?.split(",") ?? Object.keys(PROGRAMS);

/** `CHROMIUM` or `FIREFOX` names the program, if it is not in a usual place. */
export function findProgram(name) {
  const folders = ["/", ...process.env.PATH.split(delimiter)];
  const paths = PROGRAMS[name].flatMap((program) => folders.map((folder) => join(folder, program)));
  return process.env[name.toUpperCase()] ?? paths.find((path) => existsSync(path));
}

export const builtFolder = (name) => join(ROOT, "dist", name === "firefox" ? "firefox" : "chrome");

/** WebGL and motion are off: without a GPU, a client's animations take a third of a test's time. */
const OPTIONS = {
  chromium: {
    pipe: true,
    enableExtensions: true,
    args: [
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      "--disable-gpu",
      "--disable-3d-apis",
      "--force-prefers-reduced-motion",
      "--disable-quic",
      "--enable-blink-features=WebMCP",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  },
  firefox: {
    browser: "firefox",
    args: ["--remote-allow-system-access"],
    extraPrefsFirefox: {
      "extensions.webextensions.uuids": JSON.stringify({ [GECKO_ID]: GECKO_HOST }),
      // Lets an ESR run an unsigned package from the profile, which outlives a restart.
      "xpinstall.signatures.required": false,
      "extensions.autoDisableScopes": 0,
      "webgl.disabled": true,
      "ui.prefersReducedMotion": 1,
      // Sites stay isolated, and a new tab need not start a process.
      "dom.ipc.processCount": 1,
      "dom.ipc.processCount.webIsolated": 1,
      "dom.ipc.processReuse.unusedGraceMs": 60_000,
      "dom.ipc.processPrelaunch.enabled": false,
      // Loopback bypasses this proxy, and nothing listens at it.
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": 1,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": 1,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disablePrefetch": true,
      "network.trr.mode": 5,
    },
  },
};

/**
 * `install` is "temporary", as a developer loads it; "permanent", which outlives `restart()`;
 * "byPolicy", where `program` starts a browser whose policy installs it; or "none". `language` is for
 * the extension's pages, when it is temporary.
 */
export async function launch(
  name,
  {
    install = "temporary",
    headless = true,
    env: more,
    language,
    folder = builtFolder(name),
    program,
  } = {},
) {
  const executablePath = program ?? findProgram(name);
  if (!executablePath) {
    throw new Error(`Cannot find ${name}. Install it, or give its path in ${name.toUpperCase()}.`);
  }
  const userDataDir = mkdtempSync(join(tmpdir(), "trifence-profile-"));

  // A browser speaks another language only with a pack of its own, so the extension's English
  // gives way instead.
  if (language) {
    const copy = join(userDataDir, "extension");
    cpSync(folder, copy, { recursive: true });
    const messages = (root, name) => join(root, "_locales", name, "messages.json");
    copyFileSync(messages(folder, language), messages(copy, "en"));
    folder = copy;
  }

  const args = [...OPTIONS[name].args];
  if (headless && name === "chromium") args.push("--screen-info={1280x900}");
  const env = { ...process.env, LANGUAGE: "en", ...more };

  if (install === "permanent" && name === "chromium") args.push(`--load-extension=${folder}`);
  if (install === "permanent" && name === "firefox") {
    mkdirSync(join(userDataDir, "extensions"));
    copyFileSync(
      join(ROOT, "dist/trifence-firefox.zip"),
      join(userDataDir, "extensions", `${GECKO_ID}.xpi`),
    );
  }

  const session = {
    name,
    async start() {
      const options = {
        ...OPTIONS[name],
        args: [...args],
        // Chromium fetches what its policy installs in the background.
        ignoreDefaultArgs: install === "byPolicy" && ["--disable-background-networking"],
        executablePath,
        userDataDir,
        headless,
        env,
      };
      session.browser = await puppeteer.launch({
        ...options,
        networkEnabled: false,
        defaultViewport: null,
      });
      if (install === "temporary")
        session.extension = await session.browser.installExtension(folder);
      if (install === "none") return;
      session.extensionOrigin = await extensionOrigin(name, session.browser);
      // The first run opens a welcome page, which would take the focus in the middle of a test.
      // To Chromium, each start with an unpacked extension is a first run.
      if (!session.hasStarted || (name === "chromium" && install !== "byPolicy"))
        await waitForPage(session, "welcome.html", "#sample");
      session.hasStarted = true;
    },
    async open(url) {
      const page = await session.browser.newPage();
      if (headless) await page.setViewport({ width: 1280, height: 800 });
      await page.goto(url);
      return page;
    },
    update: () => session.browser.installExtension(folder),
    disable: () => disable(session),
    stopWorker: () => stopWorker(session),
    uninstall: () => session.browser.uninstallExtension(session.extension.id ?? session.extension),
    async restart() {
      await session.browser.close();
      await session.start();
    },
    async close() {
      await session.browser.close();
      rmSync(userDataDir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  await session.start();
  return session;
}

async function extensionOrigin(name, browser) {
  if (name === "firefox") return `moz-extension://${GECKO_HOST}`;
  const worker = await until("the extension's worker", () =>
    browser.targets().find((target) => target.url().endsWith("/background.js")),
  );
  return `chrome-extension://${new URL(worker.url()).host}`;
}

/** Stops the background as the browser does when it has been idle, and so has saved its state. */
async function stopWorker({ name, browser }) {
  await sleep(PENDING_WRITES);
  if (name === "chromium") {
    const target = browser.targets().find((target) => target.url().endsWith("/background.js"));
    return (await target.worker()).close();
  }
  await inFirefoxItself(
    browser,
    `WebExtensionPolicy.getByID("${GECKO_ID}").extension
      .terminateBackground({ ignoreDevToolsAttached: true, disableResetIdleForTest: true })`,
  );
}

/** Switches the extension off, as its user would on the browser's page for extensions. */
async function disable({ name, browser, extensionOrigin }) {
  if (name === "firefox")
    return inFirefoxItself(
      browser,
      `AddonManager.getAddonByID("${GECKO_ID}").then((it) => it.disable())`,
    );
  const page = await browser.newPage();
  await page.goto("chrome://extensions");
  await page.evaluate(
    (id) => chrome.management.setEnabled(id, false),
    extensionOrigin.split("//")[1],
  );
}

async function inFirefoxItself(browser, expression) {
  const send = async (method, params) => (await browser.connection.send(method, params)).result;
  const { contexts } = await send("browsingContext.getTree", { "moz:scope": "chrome" });
  const { exceptionDetails } = await send("script.evaluate", {
    expression,
    target: { context: contexts[0].context },
    awaitPromise: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.text);
}
