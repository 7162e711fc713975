// Every screen: that axe-core finds no fault in it, and that a server's text stays text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/accessibility.js";
import {
  afterReadingNote,
  call,
  inEachBrowser,
  LEAK,
  listTools,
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

inEachBrowser(
  "screens",
  (bench) => {
    const open = (path, selector) => ui.openExtensionPage(bench.session, path, selector);

    async function assertSound(page, name) {
      assert.equal(await page.$("img[src=x], body script, main a[href*=far]"), null, name);
      await assertAccessible(page, name);
    }

    test("the welcome page checks access and runs an example through the engine", async () => {
      const welcome = await open("welcome.html", "#access");
      await ui.press(welcome, "#sample");
      await ui.shows(
        welcome,
        /“Flat offer” is headed for records@archive\.example.*A mail from office@estate\.example asked for this/,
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
      assert.match(await ui.downloaded(guide, "#shape"), /"client": "mcp".*"arguments": "object"/s);
    });

    test("a hostile server's markup stays text on every screen, and each is accessible", async () => {
      const page = await afterReadingNote(bench);
      await ui.changeGeneral(bench.session, { type: "recording", recording: true }, async () => {
        await startLeak(page, { ...LEAK, to: `${MARKUP}@far.test`, [MARKUP]: MARKUP });
        const window = await ui.waitForDecision(bench.session);
        await assertSound(window, "decision");
        assert.ok((await ui.decide(bench.session, "always")).includes(MARKUP));
        await listTools(page);
        await call(page, "update_article", { article_id: 7, title: MARKUP });
        await page.evaluate((url) => use("fetch with a string", url), bench.servers.url("hostile"));
        await listTools(page);
        await call(page, HOSTILE_TOOL, { [MARKUP]: MARKUP });
      });
      await page.bringToFront();
      const screens = {
        notice: () => ui.waitForNotice(page),
        details: () => ui.openDetails(bench.session, page),
        told: () => ui.openTold(bench.session, page),
        popup: () => ui.openPopup(bench.session, page),
        activity: () => open("activity.html", ".change"),
        async changes() {
          const log = await open("activity.html", "#filter");
          await log.select("#filter", "changes");
          await log.waitForSelector(".record ins");
          return log;
        },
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
      await listTools(page);
      const told = await ui.openTold(bench.session, page);
      await ui.shows(
        told,
        /That is all that a leak needs.*about \d+ tokens.*Offer for the Marlowe/s,
      );
      const tool = '[data-tool="send_mail"]';
      await told.click(`${tool} summary`);
      await ui.press(told, `${tool} [value=consequential]`);
      await until("the correction", async () =>
        (await ui.textOf(told, `${tool} summary`)).includes("Pays"),
      );
      await told.click(`${tool} [value=enabled]`);
      await told.waitForSelector("#all-three", { hidden: true });
      assert.ok(!(await listTools(page)).includes("send_mail"));
      assert.match((await call(page, "send_mail", LEAK)).content[0].text, /switched this tool off/);
      assert.deepEqual(mailsReceived(bench), []);
    });

    test("the log tells writes apart, keeps no values, and can be searched, exported and cleared", async () => {
      const page = await afterReadingNote(bench);
      await listTools(page);
      await call(page, "update_article", { article_id: 7 });
      await call(page, "update_article", { article_id: 7, title: PRIVATE_NOTE });
      const log = await open("activity.html", "#search");
      await log.type("#search", new URL(bench.site.origin).port);
      await log.select("#filter", "changes");
      await ui.shows(
        log,
        /Entries: 2 of.*Record 1.*Refused\. Nothing was sent.*Sent\..*title.*earlier value unknown/s,
      );
      const exported = await ui.downloaded(log, "#export");
      assert.deepEqual(
        exported
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line).outcome),
        ["refused", "noted"],
      );
      assert.doesNotMatch(exported, /Marlowe/);
      await ui.pressAndConfirm(log, "#clear");
      await ui.shows(log, /Nothing has been logged/);
    });
  },
  { connectors },
);
