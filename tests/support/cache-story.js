// Two people read "my tasks" through one gateway. The demo plays this, and the tests check it.

import assert from "node:assert/strict";
import * as ui from "./extension-ui.js";
import { MY_TASKS, TASKS, tokenOf } from "./gateway.js";

export const readAs = (page, token, url, uri = MY_TASKS) =>
  page.evaluate((...args) => window.readAs(...args), token, url, uri);

/** Returns what the decision window showed. B must not get A's tasks. */
export async function catchCrossedAnswer(session, page, url, snap = async () => {}) {
  assert.equal(await readAs(page, tokenOf("a"), url), TASKS.a);
  const second = readAs(page, tokenOf("b"), url);
  await snap("cache", await ui.waitForDecision(session));
  const shown = await ui.decide(session, "stop");
  assert.match(await second, /withheld this answer/);
  assert.ok(!shown.includes(TASKS.a), "the window does not leak it either");
  return shown;
}
