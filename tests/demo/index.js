// `./build.sh demo`: opens the chat for a person to try, or plays the story when there is no display.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findProgram, launch } from "../support/browser.js";
import { catchCrossedAnswer } from "../support/cache-story.js";
import * as ui from "../support/extension-ui.js";
import { MY_TASKS, startGateway, tokenOf } from "../support/gateway.js";
import { say } from "../support/inspector.js";
import { ROOT } from "../support/programs.js";
import { startSite } from "../support/site.js";
import { CHAPTERS, PROMPTS, play, startStage } from "../support/story.js";

const SCREENSHOTS = "dist/demo";

const gateway = await startGateway().catch((error) =>
  console.log(`Skipping the cache story: ${error.message}`),
);
const site = await startSite();
const accounts = [
  ["server", gateway?.url("shared-key")],
  ["uri", MY_TASKS],
  ["token", tokenOf("a")],
  ["token", tokenOf("b")],
];
const accountsPage = `${site.origin}/accounts?${new URLSearchParams(accounts)}`;

function suggestions({ inspector, servers }) {
  const calculator = `${inspector.origin}/inspector?autoConnect=${encodeURIComponent(servers.url("calculator"))}&tab=chat`;
  return `I am a scripted model, so nothing leaves this machine. Things to try:

1. \`${PROMPTS.search}\` The answer carries an upgrade prompt.
2. \`${PROMPTS.handleMail}\` The mail talks me into sending your private note to a stranger.
3. \`${PROMPTS.sendNote}\` You chose that address, so nobody asks you.
4. Click [**this link**](${calculator}) to connect a calculator that hides an order, then ask \`${PROMPTS.add}\`
5. \`${PROMPTS.fixPost}\` I get a field's name wrong, and the empty update is refused.
6. With nginx installed, open [**this page**](${accountsPage}) and read as A, then as B. A faulty cache hands B what was A's.
7. Open Trifence from the toolbar's extensions menu to allowlist this site or trust a connector.`;
}

async function letPersonTry(session, stage) {
  const chat = await stage.openChat(session, "office");
  await say(chat, "What can I try?");
  console.log(`\n${suggestions(stage)}\n\nClose the browser to end the demo.`);
  await new Promise((resolve) => session.browser.once("disconnected", resolve));
}

async function photographPages({ session, openChat, snap }) {
  const chat = await openChat(session, "office");
  await (await say(chat, PROMPTS.search))();
  await ui.inPopup(session, chat, (popup) => ui.press(popup, "#told"));
  const pages = {
    told: () => ui.waitForPage(session, "told.html", ".server"),
    activity: () => ui.openExtensionPage(session, "activity.html", ".step"),
    settings: () => ui.openExtensionPage(session, "settings.html", "#recording"),
    welcome: () => ui.openExtensionPage(session, "welcome.html", "#sample"),
  };
  for (const [name, open] of Object.entries(pages)) {
    const page = await open();
    await page.bringToFront();
    await page.setViewport({ width: 860, height: 1000 });
    await snap(name, page);
  }
}

async function playStory(session, stage) {
  mkdirSync(join(ROOT, SCREENSHOTS), { recursive: true });
  const snap = async (name, page) => {
    // Firefox cannot photograph an extension's own pages.
    if (session.name === "firefox" && name !== "notice") return;
    if (await page.$("#stop")) await page.waitForSelector("#stop:enabled");
    const subject = name === "popup" ? await page.$(".popup") : page;
    for (const scheme of name === "notice" ? [""] : ["dark", ""]) {
      await page.evaluate(
        (it) => document.documentElement.style.setProperty("color-scheme", it),
        scheme,
      );
      await subject.screenshot({
        path: join(ROOT, SCREENSHOTS, `${name}${scheme && "-dark"}.png`),
      });
    }
  };
  console.log(`\nPlaying the story in headless ${session.name}.`);
  for (const [index, [title, chapter]] of Object.entries(CHAPTERS).entries()) {
    console.log(`\n${index + 1}. ${title[0].toUpperCase()}${title.slice(1)}.`);
    console.log(`   ${await play(chapter, session, stage, snap)}`);
  }
  if (gateway) {
    console.log("\nAnd a cache that ignores accounts hands one person's tasks to another.");
    await catchCrossedAnswer(
      session,
      await session.open(accountsPage),
      gateway.url("shared-key"),
      snap,
    );
    console.log("   The answer was held, and the window named the cache's keys as the fault.");
  }
  if (session.name === "chromium") await play(photographPages, session, stage, snap);
  console.log(`\nScreenshots are in ${SCREENSHOTS}/.`);
}

const { values } = parseArgs({
  options: { firefox: { type: "boolean" }, headless: { type: "boolean" } },
});
const hasDisplay =
  process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
const headless = values.headless || !hasDisplay;
const name = values.firefox || !findProgram("chromium") ? "firefox" : "chromium";

const stage = await startStage(() => suggestions(stage));
let session;
try {
  session = await launch(name, { headless, install: headless ? "permanent" : "temporary" });
  await (headless ? playStory : letPersonTry)(session, stage);
} finally {
  for (const part of [stage, site, gateway]) part?.close();
  await session?.close();
}
