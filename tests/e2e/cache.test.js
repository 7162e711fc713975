// Two accounts behind nginx, in a browser.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { inEachBrowser } from "../support/bench.js";
import { catchCrossedAnswer, readAs } from "../support/cache-story.js";
import * as ui from "../support/extension-ui.js";
import { startGateway, TASKS, tokenOf } from "../support/gateway.js";

let gateway;
beforeEach(async () => {
  gateway = await startGateway();
});
afterEach(() => gateway.close());

inEachBrowser("caches", (bench) => {
  test("a correct gateway raises nothing, even for a refreshed token", async () => {
    const page = await bench.open("/accounts");
    const read = (...token) => readAs(page, tokenOf(...token), gateway.url("correct"));
    assert.deepEqual(
      [await read("a"), await read("b"), await read("a"), await read("a", 2)],
      [TASKS.a, TASKS.b, TASKS.a, TASKS.a],
    );
    assert.doesNotMatch(await ui.inPopup(bench.session, page, ui.textOf), /Found in this tab/);
  });

  for (const [setUp, diagnosis] of [
    ["shared-key", /keys do not separate accounts/],
    ["dropped-authorization", /sign-in was lost on the way/],
  ]) {
    test(`${setUp} is held and diagnosed, and no token is stored`, async () => {
      const page = await bench.open("/accounts");
      assert.match(await catchCrossedAnswer(bench.session, page, gateway.url(setUp)), diagnosis);
      assert.doesNotMatch(await ui.inPopup(bench.session, page, ui.everythingStored), /m4deUp/);
    });
  }

  test("a tool's answer is held when it names another account, and only then", async () => {
    const page = await bench.open("/accounts");
    const ask = (account, setUp) =>
      page.evaluate((...args) => callAs(...args, "whoami"), tokenOf(account), gateway.url(setUp));
    for (const account of ["a", "b"])
      assert.match(await ask(account, "correct"), new RegExp(`"${account}@`));
    assert.match(await ask("a", "shared-key"), /"a@/);
    const crossed = ask("b", "shared-key");
    assert.match(
      await ui.decide(bench.session, "stop"),
      /whoami.*keys do not separate accounts|keys do not separate accounts.*whoami/s,
    );
    assert.match(await crossed, /withheld this answer/);
  });

  test("repeated reads come from memory, for their own account and until a sign-out", async () => {
    const page = await bench.open("/accounts");
    const read = (account) => readAs(page, tokenOf(account), gateway.direct);
    const reads = () => gateway.reached.filter((method) => method === "resources/read").length;
    await read("a");
    await ui.changeOption(bench.session, page, "#reuse");
    assert.deepEqual([await read("a"), await read("a"), reads()], [TASKS.a, TASKS.a, 2]);
    assert.deepEqual([await read("b"), await read("b"), reads()], [TASKS.b, TASKS.b, 3]);
    await page.evaluate(() => void fetch("/auth/sign-out", { method: "POST" }));
    assert.deepEqual([await read("b"), reads()], [TASKS.b, 4]);
  });
});
