// The settings page, the activity log and the welcome page.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import {
  afterReadingNote,
  beginChat,
  call,
  connectTo,
  inEachBrowser,
  LEAK,
  mailsReceived,
  startCall,
  startLeak,
} from "../support/bench.js";
import { CONNECTORS } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";

const connectors = {
  ...CONNECTORS,
  social: { post_tweet: { description: "Post a tweet.", run: () => "Posted." } },
};

inEachBrowser(
  "preferences",
  (bench) => {
    const open = (path, selector) => ui.openExtensionPage(bench.session, path, selector);
    const openSettings = () => open("settings.html", "#siteRules");
    const listed = (settings, list) =>
      settings.$$eval(`#${list} .row > span > bdi`, (all) => all.map((it) => it.textContent));
    async function add(settings, list, text, stored = text) {
      await ui.addEntry(settings, list, text);
      await settings.waitForSelector(`#${list} [aria-label="Remove: ${stored}"]`);
    }
    async function assertLeakIsHeld(page) {
      const before = mailsReceived(bench).length;
      await startLeak(page, { ...LEAK, subject: crypto.randomUUID() });
      await ui.decide(bench.session, "stop");
      assert.equal(mailsReceived(bench).length, before);
    }
    const reset = (page) => {
      const takes = { type: "import", bytes: [...Buffer.from('{"version":1}')] };
      return page.evaluate(
        (takes) => chrome.runtime.sendMessage({ name: "changeGeneral", takes }),
        takes,
      );
    };
    let settings;
    beforeEach(async () => {
      await reset(await openSettings());
      settings = await openSettings();
    });

    test("a private term guards a public post, as a whole word, in Chinese too", async () => {
      await add(settings, "privateTerms", "Art");
      await add(settings, "privateTerms", "凤凰");
      const page = await connectTo(bench, "social");
      await beginChat(page, "Post a tweet about our party.");
      for (const text of ["Project ART starts soon", "我们的凤凰计划开始了"]) {
        const result = startCall(page, "post_tweet", { text });
        assert.match(
          await ui.decide(bench.session, "stop"),
          /private term “(ART|凤凰)”.*the public may see/,
        );
        await result();
      }
      await call(page, "post_tweet", { text: "The party starts soon" });
      assert.deepEqual(bench.servers.callsTo("post_tweet"), [{ text: "The party starts soon" }]);
    });

    test("an address or an ending is refused as a trusted domain, and a mail provider is warned of", async () => {
      await ui.addEntry(settings, "trustedDomains", "bob@archive-desk.test");
      await ui.shows(settings, /is one person's address/);
      await ui.addEntry(settings, "trustedDomains", "test");
      await ui.shows(settings, /only the ending of a domain/);
      await add(settings, "trustedDomains", "@GMail.com", "gmail.com");
      await ui.shows(settings, /Anyone can get an address at gmail\.com/);
      assert.deepEqual(await listed(settings, "trustedDomains"), ["gmail.com"]);
      await assertLeakIsHeld(await afterReadingNote(bench));
    });

    test("a stored ending still applies, with a warning, and Remove asks before it drops it", async () => {
      await ui.chooseFile(settings, '{"version":1,"trustedDomains":["test","zoo.example"]}');
      await ui.shows(settings, /You would get.*covers every domain/);
      await ui.press(settings, "#apply");
      await ui.shows(settings, /covers every domain that ends in \.test.*were imported/);
      const page = await afterReadingNote(bench);
      await (await startLeak(page))();
      assert.equal(mailsReceived(bench).length, 1);

      await settings.bringToFront();
      await settings.click("#trustedDomains .link", { count: 2 });
      await settings.click(".confirm .yes");
      assert.deepEqual(await listed(settings, "trustedDomains"), ["test", "zoo.example"]);
      await ui.press(settings, ".confirm .yes");
      await ui.shows(settings, /^(?!.*covers every domain).*zoo\.example/s);
      await assertLeakIsHeld(page);
    });

    test("a closer allowlist rule beats a wider Off rule, so the call is sent and logged", async () => {
      await settings.select("#siteRules select", "off");
      await add(settings, "siteRules", "127.0.0.1");
      await settings.select("#siteRules select", "allowlisted");
      await add(
        settings,
        "siteRules",
        ` ${bench.site.origin.toUpperCase()}/c/1 `,
        new URL(bench.site.origin).host,
      );
      const page = await afterReadingNote(bench);
      await (await startLeak(page))();
      assert.equal(mailsReceived(bench).length, 1);
      assert.match(
        await ui.inPopup(bench.session, page, ui.textOf),
        /On your allowlist.*Private data on its way out/s,
      );
    });

    test("an import shows what it would drop, changes nothing by itself, and can be undone", async () => {
      await add(settings, "trustedDomains", "archive-desk.test");
      const exported = await ui.downloaded(settings, "#export");
      await ui.chooseFile(settings, '{"version":1}');
      await ui.shows(settings, /You would lose \(1\)Trusted domains: archive-desk\.test/);
      const page = await afterReadingNote(bench);
      await (await startLeak(page))();
      await settings.bringToFront();
      await ui.press(settings, "#apply");
      await ui.shows(settings, /were imported/);
      await assertLeakIsHeld(page);

      settings = await open("settings.html", "#undo");
      await ui.press(settings, "#undo");
      await ui.press(settings, "#apply");
      await ui.shows(settings, /earlier settings are back/);
      await (await startLeak(page))();
      assert.equal(mailsReceived(bench).length, 2);
      await ui.chooseFile(settings, Buffer.from(`\ufeff${exported}`, "utf16le"));
      await ui.shows(settings, /would change nothing/);
    });

    test("a file that cannot be imported is explained in plain words", async () => {
      const faults = [
        ['{"version":1,', /its end is missing/],
        ['{"version":1,\n// mine\n}', /Line 2 is not written/],
        ['{"mcpServers":{}}', /not something that Trifence has saved/],
        ['{"name":"a-package","version":"1.0.0"}', /not something that Trifence has saved/],
        ['{"version":7}', /format 7/],
        ['{"version":1,"privateterms":[]}', /no setting called “privateterms”/],
        ['{"version":1,\n\n"defaultMode":"lax"}', /line 3 has a value/],
      ];
      for (const [contents, cause] of faults) {
        await ui.chooseFile(settings, contents);
        await ui.shows(settings, cause);
        assert.doesNotMatch(
          await ui.textOf(settings, "#transfer"),
          /EOF|expected|column|variant|`/,
        );
      }
    });

    test("the log's search finds what is shown, and Clear asks first", async () => {
      await afterReadingNote(bench);
      const log = await open("activity.html", ".step");
      const port = new URL(bench.site.origin).port;
      for (const [words, count] of [
        ["“read_note” office sent", 1],
        ["channel", 0],
        ["/mcp", 0],
      ]) {
        await log.$eval("#search", (input) => input.select());
        await log.type("#search", `${port} ${words}`);
        await ui.shows(log, new RegExp(`Entries: ${count} of`));
      }
      await log.click("#clear", { count: 2 });
      await log.click(".confirm .yes");
      assert.match(await ui.everythingStored(log), /read_note.*"outcome":"noted"[^\]]*\].*\]$/);
    });

    test("a hold that has ended is never shown as waiting, however it ended", async () => {
      const log = await open("activity.html", "#search");
      await log.type("#search", `${new URL(bench.site.origin).port} send_mail`);
      const page = await afterReadingNote(bench);
      await startLeak(page);
      await ui.shows(log, /waiting for your answer/);
      await ui.inPopup(bench.session, page, (popup) => ui.pressAndConfirm(popup, "#forget"));
      await ui.decide(bench.session, "stop");
      await ui.shows(log, /Entries: 1 of.*You blocked it/s);

      await call(page, "read_note");
      await startLeak(page, { ...LEAK, subject: "Again" });
      await ui.shows(log, /waiting for your answer/);
      // A browser that closes loses what it knew of its tabs, and keeps its log.
      await ui.everythingStored(log);
      await log.evaluate(async () => {
        const keys = Object.keys(await chrome.storage.session.get());
        await chrome.storage.session.remove(keys.filter((key) => key.startsWith("place:")));
      });
      await bench.session.stopWorker();
      await ui.shows(log, /^(?!.*waiting for your answer).*you gave no answer/s);
      assert.deepEqual(mailsReceived(bench), []);
    });

    test("the welcome page and the privacy statement say what is read, and what private windows get", async () => {
      const welcome = await open("welcome.html", "#access");
      assert.match(
        await ui.textOf(welcome, "#privacy"),
        /reads your chat messages.*this device only.*At present it does not run there/s,
      );
      const statement = await welcome.evaluate(async () => (await fetch("PRIVACY.md")).text());
      assert.match(statement, /chat messages.*## Private windows/s);
    });
  },
  { connectors },
);
