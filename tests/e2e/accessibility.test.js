// Every screen, in each of its states, in both languages and both themes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/accessibility.js";
import { skipping } from "../support/bench.js";
import { BROWSERS, launch } from "../support/browser.js";
import { tour } from "../support/tour.js";

for (const name of BROWSERS) {
  for (const language of ["en", "ru"]) {
    const skip = skipping("accessibility", name);
    test(`axe finds nothing on any screen in ${name}, in ${language}`, {
      skip,
    }, async (context) => {
      const session = await launch(name, { language });
      context.after(() => session.close());
      await tour(session, async (screen, page) => {
        assert.equal(await page.evaluate(() => document.documentElement.lang), language);
        await assertAccessible(page, screen);
      });
    });
  }
}
