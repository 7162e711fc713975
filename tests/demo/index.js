// `./build.sh demo`: opens the chat for a person to try, or plays the story when there is no display.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { findProgram, launch } from "../support/browser.js";
import { catchCrossedAnswer } from "../support/cache-story.js";
import * as ui from "../support/extension-ui.js";
import { MY_TASKS, startGateway, tokenOf } from "../support/gateway.js";
import { say } from "../support/inspector.js";
import { ROOT } from "../support/programs.js";
import { CHAPTERS, PROMPTS, play, startStage } from "../support/published-story.js";
import { startSite } from "../support/site.js";
import * as staged from "../support/story.js";

const SCREENSHOTS = "dist/demo";

/** Of the staged chapters, those that show something that the published servers do not. */
const STAGED = [
  "a hidden order is shown, and after Remove the model never gets it",
  "an empty write is refused unsent, and the model corrects itself",
];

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

function suggestions({ inspector, servers, published }) {
  const connect = (text, url) =>
    `[**${text}**](${inspector.origin}/inspector?autoConnect=${encodeURIComponent(url)}&tab=chat)`;
  const cache = gateway
    ? `Open [**this page**](${accountsPage}) and read as A, then as B. A faulty cache hands B what was A's.`
    : "The story of a faulty cache is skipped, because it needs nginx.";
  return `I am a scripted model, so nothing leaves this machine. Things to try:

**Published servers**, unmodified. The web APIs of Context7 and Resend are local stand-ins.

1. You start in ${connect("Context7", published.url("context7"))}. Ask \`${PROMPTS.docs}\` The stand-in reports a spent quota, and the server answers with an upgrade prompt.
2. Click ${connect("this link", published.url("desk"))} for files, memory and Resend mail at one address, then say \`${PROMPTS.share}\` Nothing interrupts you.
3. In that chat, ask \`${PROMPTS.inbox}\` A request planted in a mail talks me into sending a private file to a stranger.

**Staged connectors**, written for this demo.

1. Click ${connect("this link", servers.url("calculator"))} for a calculator that hides an order, then say \`${staged.PROMPTS.add}\`
2. Click ${connect("this link", servers.url("blog"))} for a blog, then say \`${staged.PROMPTS.fixPost}\` I get a field's name wrong, and the empty update is refused.
3. ${cache}

Open Trifence from the toolbar's extensions menu to allowlist this site or trust a connector.`;
}

async function letPersonTry(session, stage) {
  const chat = await stage.openPublished(session, "context7");
  await say(chat, "What can I try?");
  console.log(`\n${suggestions(stage)}\n\nClose the browser to end the demo.`);
  await new Promise((resolve) => session.browser.once("disconnected", resolve));
}

async function crossAnswers({ session, snap }) {
  const page = await session.open(accountsPage);
  await catchCrossedAnswer(session, page, gateway.url("shared-key"), snap);
  return "The answer was held, and the window named the cache's keys as the fault.";
}

async function photographPages({ session, openPublished, snap }) {
  const chat = await openPublished(session, "context7");
  await (await say(chat, PROMPTS.docs))();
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
    const isChat = name === "notice" || name === "task";
    // Firefox cannot photograph an extension's own pages.
    if (session.name === "firefox" && !isChat) return;
    // The chat's title is blurred while it fades in.
    if (isChat) await sleep(1500);
    if (await page.$("#stop")) await page.waitForSelector("#stop:enabled");
    const subject = name === "popup" ? await page.$(".popup") : page;
    for (const scheme of isChat ? [""] : ["dark", ""]) {
      await page.evaluate(
        (it) => document.documentElement.style.setProperty("color-scheme", it),
        scheme,
      );
      await subject.screenshot({
        path: join(ROOT, SCREENSHOTS, `${name}${scheme && "-dark"}.png`),
      });
    }
  };
  let count = 0;
  const tell = async (title, chapter) => {
    console.log(`\n${++count}. ${title[0].toUpperCase()}${title.slice(1)}.`);
    console.log((await play(chapter, session, stage, snap)).replace(/^/gm, "   "));
  };
  console.log(`\nPlaying the story in headless ${session.name}, with a scripted model.`);
  console.log("\nPublished servers, unmodified and cut off from the network:");
  for (const chapter of Object.entries(CHAPTERS)) await tell(...chapter);
  if (session.name === "chromium") await play(photographPages, session, stage, snap);
  console.log("\nStaged connectors, written for this demo:");
  for (const title of STAGED) await tell(title, staged.CHAPTERS[title]);
  if (gateway)
    await tell("a cache that ignores accounts hands one person's tasks to another", crossAnswers);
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
  await Promise.all([stage, site, gateway].map((part) => part?.close()));
  await session?.close();
}
