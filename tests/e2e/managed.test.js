// An administrator's policy, installed as docs/deployment.md says, against a user who tries everything.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { call, connectTo, LEAK, listTools, mailsReceived } from "../support/bench.js";
import { BROWSERS } from "../support/browser.js";
import * as ui from "../support/extension-ui.js";
import { serve, until } from "../support/http.js";
import { launchManaged, whyNotManaged } from "../support/managed.js";
import { startServers } from "../support/mcp-servers.js";
import { startSite } from "../support/site.js";

for (const name of BROWSERS) {
  describe(`a managed policy in ${name}`, { skip: whyNotManaged(name) }, () => {
    const bench = { open: (path) => bench.session.open(bench.site.origin + path) };
    const collector = { failures: 1, batches: [] };
    before(async () => {
      [bench.servers, bench.site] = await Promise.all([startServers(), startSite()]);
      collector.server = await serve(({ response, body }) => {
        if (collector.failures-- > 0) return response.writeHead(503).end();
        collector.batches.push(body.toString());
        response.end();
      });
      bench.session = await launchManaged(name, (policy) => {
        policy.approvedConnectors = [bench.servers.url("office")];
        policy.collectorUrl = `${collector.server.origin}/in?token=m4deUpToken`;
        policy.rules.push(
          { action: "allow", tol: "search_*" },
          { action: "allow", not_to: ["a.test"] },
        );
        policy.locked.push("grant");
      });
    });
    after(async () => {
      await bench.session?.close();
      for (const server of [bench.servers, bench.site, collector.server]) server.close();
    });

    async function assertRefused(page, control) {
      const { isError, content } = await call(page, "send_mail", LEAK);
      assert.ok(isError && /a rule forbids it/.test(content[0].text), control);
      assert.deepEqual(mailsReceived(bench), [], control);
    }

    test("a deny survives every control", async () => {
      const { session, servers } = bench;
      const page = await connectTo(bench, "office");
      await listTools(page);
      await assertRefused(page, "nothing");
      const report = await ui.openDetails(session, page);
      await ui.shows(
        report,
        /Your organisation's rule says: Refuse any call that sends, publishes, or gives access to anyone outside firm\.example/,
      );
      assert.equal(await report.$("#retry, #mute"), null);
      await report.close();

      const [site, server, tool] = [bench.site.origin, servers.url("office"), "send_mail"];
      const own = {
        version: 1,
        recording: true,
        trustedDomains: ["archive-desk.test"],
        rules: [{ action: "allow" }],
        approvedConnectors: ["*"],
        sites: {
          [site]: {
            trustedServers: [server],
            grants: [{ server, tool, destination: LEAK.to }],
            corrections: [
              {
                server,
                tool,
                abilities: {
                  private: false,
                  outsiders: false,
                  wayOut: false,
                  consequential: false,
                },
              },
            ],
          },
        },
      };
      const settings = await ui.openExtensionPage(session, "settings.html", "#import");
      await ui.chooseFile(settings, JSON.stringify(own));
      await ui.press(settings, "#apply");
      await ui.shows(settings, /Allow any call/);
      await settings.close();
      await assertRefused(page, "a grant, trust, a correction and an allow");

      await ui.inPopup(session, page, async (popup) => {
        assert.ok(await popup.$("#forget:disabled"));
        await ui.press(popup, "#pause");
        await popup.waitForSelector("#coverage.paused");
        // What the buttons that are not on offer would have asked for.
        await popup.evaluate(async (site) => {
          const place = {
            tab: Number(new URLSearchParams(location.search).get("tab")),
            site,
            incognito: false,
          };
          const ask = (name, takes) => chrome.runtime.sendMessage({ name, takes, place });
          await ask("command", { type: "forget" });
          const [{ id }] = (await ask("overview", {})).value.reports;
          await ask("command", { type: "allowRetry", report: id });
        }, site);
      });
      await assertRefused(page, "pause, forget and retry");
      await ui.changeSetting(session, page, "#allowlist");
      await assertRefused(page, "the allowlist");
      for (const mode of ["monitor", "off"]) {
        await ui.changeSetting(session, page, (popup) => popup.select("#mode", mode));
        await assertRefused(page, mode);
      }

      await call(page, "send_mail", { ...LEAK, to: "kim@firm.example" });
      assert.equal(servers.callsTo("send_mail").length, 1);
      const other = await connectTo(bench, "notes");
      assert.deepEqual(await listTools(other), []);
      assert.ok((await call(other, "read_note")).isError);
      assert.deepEqual(servers.callsTo("read_note"), []);
    });

    test("the collector gets the log after a failure, in batches and without values", async () => {
      const entries = () =>
        collector.batches
          .join("")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
      await until(
        "the last entry",
        () => entries().some(({ subject }) => subject.of?.name === "read_note"),
        60_000,
      );
      const mails = entries().filter(({ subject }) => subject.of?.name === "send_mail");
      assert.deepEqual(
        mails.map(({ outcome, domains }) => `${outcome} ${domains}`),
        [...Array(6).fill("refused archive-desk.test"), "noted firm.example"],
      );
      assert.ok(mails[0].chat && mails.every(({ chat }) => chat === mails[0].chat));
      assert.ok(collector.failures < 0 && collector.batches.length < entries().length);
      assert.doesNotMatch(collector.batches.join(""), /Marlowe|Flat offer|records@|kim@/);
    });

    test("the popup names the collector and each mistake, and the log cannot be cleared", async () => {
      const page = await bench.open("/bare");
      await ui.inPopup(bench.session, page, async (popup) => {
        await ui.shows(popup, /activity log sent to 127\.0\.0\.1:/);
        await ui.shows(popup, /rules\[2\]\.tol is not known\. Was tool meant\?/);
        await ui.shows(popup, /rules\[3\]\.not_to is not known\. Was notTo meant\?/);
        await ui.shows(popup, /locked\[2\] "grant" cannot be used/);
        assert.doesNotMatch(await ui.everythingStored(popup), /m4deUpToken/);
      });
      const activity = await ui.openExtensionPage(bench.session, "activity.html", ".step");
      assert.ok(await activity.$("#clear:disabled"));
    });
  });
}
