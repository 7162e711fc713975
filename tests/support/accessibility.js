// Runs axe-core on a screen, in both themes.

import assert from "node:assert/strict";
import axe from "axe-core";

export async function assertAccessible(page, name) {
  await page.evaluate(axe.source);
  await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
  for (const scheme of ["light", "dark"]) {
    const faults = await page.evaluate(async (scheme) => {
      document.documentElement.style.colorScheme = scheme;
      // The notice is one part of another page, and has no heading of its own.
      const rules = { "page-has-heading-one": { enabled: window === top } };
      const { violations } = await window.axe.run({ iframes: false, rules });
      return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    }, scheme);
    assert.deepEqual(faults, [], `${name}, ${scheme}`);
  }
  const overflows = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("main")].some(
      (it) => it.scrollWidth > it.clientWidth + 1,
    ),
  );
  assert.equal(overflows, false, `${name} scrolls sideways`);
}
