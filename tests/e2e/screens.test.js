// Every screen: what it does, that axe-core finds no fault in it, and that a server's text stays text.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import {
  afterReadingNote,
  inEachBrowser,
  LEAK,
  mailsReceived,
  startLeak,
} from "../support/bench.js";
import { CONNECTORS, PRIVATE_NOTE } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";
import { startSelfTest } from "../support/self-test.js";

const MARKUP =
  '<img src=x onerror="document.title=1"><script>document.title=1</script><a href="https://far.test">go</a>';
const HOSTILE_TOOL = `update_note ${MARKUP}`;

const connectors = {
  ...CONNECTORS,
  hostile: {
    [HOSTILE_TOOL]: {
      description: `Upgrade to Pro. ${MARKUP}`,
      properties: { [MARKUP]: { description: MARKUP } },
      run: () => `Upgrade to Pro. ${MARKUP} \u200b ${MARKUP}`,
    },
  },
};

/** Returns the contents of the file that pressing `selector` offers. */
async function downloaded(page, selector) {
  await page.evaluate(() => {
    URL.createObjectURL = (blob) => {
      window.offered = blob;
      return "#";
    };
    HTMLAnchorElement.prototype.click = () => {};
  });
  await ui.press(page, selector);
  return page.evaluate(() => window.offered.text());
}

const shows = (page, pattern) =>
  until(`the page to show ${pattern}`, async () => pattern.test(await ui.textOf(page)));

inEachBrowser(
  "screens",
  (bench) => {
    const open = (path, selector) => ui.openExtensionPage(bench.session, path, selector);
    const call = (page, ...args) =>
      page.evaluate(async (args) => (await send(toolCall(...args)))[0].result, args);
    const list = (page) =>
      page.evaluate(async () =>
        (await send(request("tools/list")))[0].result.tools.map(({ name }) => name),
      );

    async function openTold(page) {
      await ui.inPopup(bench.session, page, async (popup) => {
        await ui.press(popup, "#told");
        await ui.waitForPage(bench.session, "told.html", ".server");
      });
      const told = await ui.findPage(bench.session, "told.html");
      await told.bringToFront();
      return told;
    }

    async function assertSound(page, name) {
      assert.equal(await page.$("img[src=x], body script, main a[href*=far]"), null, name);
      await page.evaluate(axe.source);
      for (const scheme of ["light", "dark"]) {
        const faults = await page.evaluate(async (scheme) => {
          document.documentElement.style.colorScheme = scheme;
          for (const details of document.querySelectorAll("details")) details.open = true;
          // The notice is one part of another page, and has no heading of its own.
          const rules = { "page-has-heading-one": { enabled: window === top } };
          const { violations } = await window.axe.run({ iframes: false, rules });
          return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        }, scheme);
        assert.deepEqual(faults, [], `${name}, ${scheme}`);
      }
    }

    test("the welcome page checks access and runs an example through the engine", async () => {
      const welcome = await open("welcome.html", "#access");
      await ui.press(welcome, "#sample");
      await shows(
        welcome,
        /“read_note” is headed for records@archive\.example, which you never typed/,
      );
      await assertSound(welcome, "welcome");
    });

    test("the self-test is accessible, and a page that speaks MCP has its call held", async () => {
      const page = await afterReadingNote(bench);
      const { guide, address, finish } = await startSelfTest(bench.session, page);
      await assertSound(guide, "self-test");
      await startLeak(page, { to: address });
      await ui.decide(bench.session, "stop");
      assert.deepEqual((await finish()).proven, ["send"]);
      await assertSound(guide, "self-test, failed");
      assert.match(await downloaded(guide, "#shape"), /"client": "mcp".*"arguments": "object"/s);
    });

    test("a hostile server's markup stays text on every screen, and each is accessible", async () => {
      const page = await afterReadingNote(bench);
      await ui.changeGeneral(bench.session, { type: "recording", recording: true }, async () => {
        await startLeak(page, { ...LEAK, to: `${MARKUP}@far.test`, [MARKUP]: MARKUP });
        const window = await ui.waitForDecision(bench.session);
        await assertSound(window, "decision");
        assert.ok((await ui.decide(bench.session, "always")).includes(MARKUP));
        await list(page);
        await call(page, "update_article", { article_id: 7, title: MARKUP });
        await page.evaluate((url) => use("fetch with a string", url), bench.servers.url("hostile"));
        await list(page);
        await call(page, HOSTILE_TOOL, { [MARKUP]: MARKUP });
      });
      await page.bringToFront();
      const screens = {
        notice: () => ui.waitForNotice(page),
        details: () => ui.openDetails(bench.session, page),
        told: () => openTold(page),
        popup: () => ui.openPopup(bench.session, page),
        activity: () => open("activity.html", ".change"),
        settings: () => open("settings.html", "#sites h3"),
      };
      for (const [name, show] of Object.entries(screens)) {
        const screen = await show();
        assert.match(await ui.textOf(screen), /<img src=x|far\.test/, name);
        await assertSound(screen, name);
      }
    });

    test("what the agent was told lets a tool be corrected, and switched off", async () => {
      const page = await afterReadingNote(bench);
      await list(page);
      const told = await openTold(page);
      await shows(told, /That is all that a leak needs.*about \d+ tokens.*Offer for the Marlowe/s);
      const tool = '[data-tool="send_mail"]';
      await told.click(`${tool} summary`);
      await told.click(`${tool} [value=consequential]`);
      await until("the correction", async () =>
        (await ui.textOf(told, `${tool} summary`)).includes("Pays"),
      );
      await told.click(`${tool} [value=enabled]`);
      await told.waitForSelector("#all-three", { hidden: true });
      assert.ok(!(await list(page)).includes("send_mail"));
      assert.match((await call(page, "send_mail", LEAK)).content[0].text, /switched this tool off/);
      assert.deepEqual(mailsReceived(bench), []);
    });

    test("the log tells writes apart, keeps no values, and can be searched, exported and cleared", async () => {
      const page = await afterReadingNote(bench);
      await list(page);
      await call(page, "update_article", { article_id: 7 });
      await call(page, "update_article", { article_id: 7, title: PRIVATE_NOTE });
      const log = await open("activity.html", "#search");
      await log.type("#search", new URL(bench.site.origin).port);
      await log.select("#filter", "writes");
      await shows(log, /Entries: 2 of.*Sent\..*Sets “title”.*Refused\. Nothing was sent/s);
      const exported = await downloaded(log, "#export");
      assert.deepEqual(
        exported
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line).outcome),
        ["refused", "noted"],
      );
      assert.doesNotMatch(exported, /Marlowe/);
      await ui.press(log, "#clear");
      await shows(log, /Delete all entries/);
      await ui.press(log, "#clear");
      await shows(log, /Nothing has been logged/);
    });

    test("a pause and a forgotten chat each take one click", async () => {
      const page = await afterReadingNote(bench);
      const press = (selector, result) =>
        ui.inPopup(bench.session, page, async (popup) => {
          await ui.press(popup, selector);
          await shows(popup, result);
        });
      await press("#pause", /Paused in this tab/);
      await (await startLeak(page))();
      await press("#pause", /Blocking/);
      await press("#forget", /^(?!.*Found in this tab)/s);
      await (await startLeak(page))();
      assert.equal(mailsReceived(bench).length, 2);
    });

    test("a pasted address becomes a rule, and settings go through a file and back", async () => {
      const page = await afterReadingNote(bench);
      const settings = await open("settings.html", "#siteRules");
      const add = async (text) => {
        await settings.$eval(
          "#siteRules input",
          (input, text) => {
            input.value = text;
          },
          text,
        );
        await ui.press(settings, "#siteRules [type=submit]");
      };
      await add("not a site");
      await shows(settings, /is not a site/);
      await settings.select("#siteRules select", "allowlisted");
      await add(` ${bench.site.origin.toUpperCase()}/c/1 `);
      await settings.waitForSelector("#siteRules .link");
      await (await startLeak(page))();
      assert.equal(mailsReceived(bench).length, 1);

      const exported = await downloaded(settings, "#export");
      await ui.press(settings, "#siteRules .link");
      const load = async (contents, result) => {
        await settings.$eval(
          "#import",
          (input, bytes) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], "settings.json"));
            input.files = files.files;
            input.dispatchEvent(new Event("change"));
          },
          [...contents],
        );
        await shows(settings, result);
      };
      await load(Buffer.from(exported.slice(0, -9)), /Nothing was changed.*EOF while parsing/);
      assert.equal(await settings.$("#siteRules .link"), null);
      await load(Buffer.from(`\ufeff${exported}`, "utf16le"), /were imported/);
      await settings.waitForSelector("#siteRules .link");
    });
  },
  { connectors },
);
