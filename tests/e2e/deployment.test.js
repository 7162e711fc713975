// The packages as they are installed elsewhere: in Russian, and under an administrator's policy.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import {
  connectTo,
  inEachBrowser,
  listTools,
  mailsReceived,
  readNote,
  startLeak,
} from "../support/bench.js";
import { GECKO_ID, launch } from "../support/browser.js";
import * as ui from "../support/extension-ui.js";
import { startServers } from "../support/mcp-servers.js";
import { folderOf, ROOT } from "../support/programs.js";

inEachBrowser("deployment", (bench) => {
  async function leakIn(session) {
    const page = await session.open(`${bench.site.origin}/bare`);
    await readNote(page, "fetch with a string", bench.servers.url("office"));
    await startLeak(page);
    return page;
  }

  function launchInRussian(t) {
    const files = unzipSync(
      readFileSync(
        join(ROOT, `dist/trifence-${bench.name === "firefox" ? "firefox" : "chrome"}.zip`),
      ),
    );
    // A browser picks a language only if it has that language's pack, and else the default.
    files["_locales/en/messages.json"] = files["_locales/ru/messages.json"];
    return launch(bench.name, { folder: folderOf(t, files) });
  }

  test("a connector whose address names nothing is called by its job, in Russian", async (t) => {
    const servers = await startServers({
      v1: { count_emails: { description: "Count the emails." } },
    });
    t.after(() => servers.close());
    const session = await launchInRussian(t);
    try {
      const open = (path) => session.open(bench.site.origin + path);
      const page = await connectTo({ servers, open }, "v1");
      await listTools(page);
      await ui.shows(await ui.openTold(session, page), /Почта \(127\.0\.0\.1:\d+\)/);
    } finally {
      await session.close();
    }
  });

  test("the store package stops the leak, in Russian", async (t) => {
    const session = await launchInRussian(t);
    await leakIn(session);
    const shown = await ui.decide(session, "stop").finally(() => session.close());
    assert.match(shown, /Личные данные уходят наружу.*куда вы не просили их отправлять/s);
    assert.deepEqual(mailsReceived(bench), []);
  });

  const skip =
    bench.name !== "firefox" && "managed.test.js covers Chromium, which has no such file";
  test("an administrator's policy applies, and what it locks cannot be changed", {
    skip,
  }, async (t) => {
    const data = { defaultMode: "strict", locked: ["defaultMode", "siteRules", "grants"] };
    const HOME = folderOf(t, {
      [`.mozilla/managed-storage/${GECKO_ID}.json`]: JSON.stringify({
        name: GECKO_ID,
        description: "",
        type: "storage",
        data,
      }),
    });
    const session = await launch(bench.name, { env: { HOME } });
    try {
      const page = await leakIn(session);
      assert.doesNotMatch(await ui.decide(session, "stop"), /Always allow/);
      const controls = await ui.inPopup(session, page, (popup) =>
        popup.$$eval("#mode, #allowlist", (all) =>
          all.map(({ value, disabled }) => [value, disabled]),
        ),
      );
      assert.deepEqual(controls, [
        ["strict", true],
        ["on", true],
      ]);
    } finally {
      await session.close();
    }
  });
});
