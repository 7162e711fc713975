// Two accounts behind nginx, in a browser and through `trifence probe-cache`.

import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { inEachBrowser } from "../support/bench.js";
import { catchCrossedAnswer, readAs } from "../support/cache-story.js";
import * as ui from "../support/extension-ui.js";
import { HANDBOOK, MY_TASKS, startGateway, TASKS, tokenOf } from "../support/gateway.js";
import { trifence } from "../support/programs.js";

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

describe("trifence probe-cache", () => {
  const env = { TRIFENCE_TOKEN_A: tokenOf("a"), TRIFENCE_TOKEN_B: tokenOf("b") };
  const probe = (url, more = [], options = {}) =>
    trifence(["probe-cache", url, "--resource", MY_TASKS, "--public-resource", HANDBOOK, ...more], {
      env,
      ...options,
    });

  for (const [setUp, code, verdict] of [
    [
      "correct",
      0,
      /^B +crm:\/\/my\/tasks +#2 +private +origin\nA .* #1 +private +cache$.*No leak/ms,
    ],
    ["shared-key", 1, /^B +crm:\/\/my\/tasks +#1 +private +cache$.*LEAK: cache\.shared/ms],
    [
      "dropped-authorization",
      1,
      /^B +crm:\/\/my\/tasks +#1 +private +origin$.*LEAK: cache\.lost-authorization/ms,
    ],
  ]) {
    test(`${setUp} gets its diagnosis, with no token or content printed`, async () => {
      const { status, output } = await probe(gateway.url(setUp));
      assert.match(output, verdict);
      assert.equal(status, code);
      assert.doesNotMatch(output, /m4deUp|harbour|trade fair|Clients of/);
      assert.ok(gateway.reached.every((method) => /\/(read|list|discover)$/.test(method)));
    });
  }

  test("an answer that outlives B's rights is a leak", async () => {
    const onPrompt = (input) => {
      gateway.rights.b = false;
      input.end("\n");
    };
    assert.equal((await probe(gateway.direct, ["--wait-for-change"], { onPrompt })).status, 0);
    gateway.rights.b = true;
    const { status, output } = await probe(gateway.url("correct"), ["--wait-for-change"], {
      onPrompt,
    });
    assert.deepEqual([status, /LEAK: cache\.outlived-rights/.test(output)], [1, true]);
  });

  test("a missing or repeated token is named", async () => {
    for (const [token, cause] of [
      ["", /TRIFENCE_TOKEN_B holds no token/],
      [tokenOf("a"), /the same token/],
    ]) {
      const { status, output } = await probe(gateway.direct, [], {
        env: { ...env, TRIFENCE_TOKEN_B: token },
      });
      assert.deepEqual([status, cause.test(output)], [2, true], output);
    }
  });
});
