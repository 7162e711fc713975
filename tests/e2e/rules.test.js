// The user's own rules, from the editor to what the server receives.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  beginChat,
  call,
  connectTo,
  inEachBrowser,
  listTools,
  startCall,
} from "../support/bench.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";

const run = () => "Done.";
const strings = (...names) => Object.fromEntries(names.map((name) => [name, { type: "string" }]));
const connectors = {
  mail: { send_mail: { description: "Send an email.", properties: strings("to", "body"), run } },
  shop: { run_sql: { description: "Run SQL.", properties: strings("sql"), run } },
};

inEachBrowser(
  "rules",
  (bench) => {
    const openSettings = () => ui.openExtensionPage(bench.session, "settings.html", "#rules");

    async function removeOnly(settings, list) {
      await settings.bringToFront();
      await ui.pressAndConfirm(settings, `#${list} .entry-row button`);
      await until("the entry to go", async () => !(await settings.$(`#${list} .entry-row`)));
    }

    test("a preset shows the calls that it would have matched, and then refuses the like", async () => {
      const page = await connectTo(bench, "mail");
      const recipients = ["kim@firm.example", "sam@rival.example"];
      await beginChat(page, `Tell ${recipients.join(" and ")} that we close at five.`);
      const mailAll = () =>
        Promise.all(recipients.map((to) => call(page, "send_mail", { to, body: "At five." })));
      await mailAll();

      const settings = await openSettings();
      await ui.press(settings, "#preset-inside");
      await settings.locator("#clause-notTo").fill("kim@firm.example");
      await ui.shows(settings, /is not a list of domains/);
      await settings.locator("#clause-notTo").fill("Firm.example");
      await ui.shows(
        settings,
        /Refuse any call that sends, publishes, or gives access to anyone outside firm\.example.*matched 1 of 2.*Aimed at: rival\.example/s,
      );
      await ui.press(settings, "#rules [type=submit]");
      await settings.waitForSelector("#rules .entry-row");

      bench.servers.forget();
      await page.bringToFront();
      await mailAll();
      assert.deepEqual(
        bench.servers.callsTo("send_mail").map(({ to }) => to),
        [recipients[0]],
      );
      await ui.shows(await ui.waitForNotice(page), /A rule forbids this.*Your rule says: Refuse/s);
      await removeOnly(settings, "rules");
      await mailAll();
      assert.equal(bench.servers.calls.length, 3);
    });

    test("ask before deleting holds SQL that the user asked for", async () => {
      const settings = await openSettings();
      await ui.press(settings, "#preset-ask-delete");
      await ui.press(settings, "#rules [type=submit]");
      await ui.shows(settings, /Ask before any call that deletes/);
      const page = await connectTo(bench, "shop");
      await beginChat(page, "Delete order 7.");
      await call(page, "run_sql", { sql: "select * from orders" });
      for (const [button, received] of [
        ["stop", 1],
        ["allow", 2],
      ]) {
        const result = startCall(page, "run_sql", {
          sql: `delete from orders where id = ${received}`,
        });
        const shown = await ui.decide(bench.session, button);
        assert.match(shown, /A rule says to ask you first.*delete from orders/s);
        assert.doesNotMatch(shown, /Always allow/);
        await result();
        assert.equal(bench.servers.calls.length, received);
      }
      await removeOnly(settings, "rules");
    });

    test("approving one connector shuts the others out", async () => {
      const settings = await openSettings();
      await ui.addEntry(settings, "approvedConnectors", bench.servers.url("mail"));
      await settings.waitForSelector("#approvedConnectors .entry-row");
      assert.deepEqual(await listTools(await connectTo(bench, "mail")), ["send_mail"]);
      const page = await connectTo(bench, "shop");
      assert.deepEqual(await listTools(page), []);
      await ui.shows(await ui.waitForNotice(page), /This connector is not approved/);
      await removeOnly(settings, "approvedConnectors");
      assert.deepEqual(await listTools(page), ["run_sql"]);
    });
  },
  { connectors },
);
