// `trifence probe-cache`, with two accounts behind nginx.

import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { HANDBOOK, MY_TASKS, startGateway, tokenOf } from "../support/gateway.js";
import { serve } from "../support/http.js";
import { trifence } from "../support/programs.js";

let gateway;
beforeEach(async () => {
  gateway = await startGateway();
});
afterEach(() => gateway.close());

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

  test("a tool that only reads is probed, and no other is called", async () => {
    const probeTool = (setUp, tool, ...more) =>
      trifence(["probe-cache", gateway.url(setUp), "--tool", tool, ...more], { env });
    for (const [tool, more, cause] of [
      ["get_new_key", [], /get_new_key was not called/],
      ["who_am_i", [], /no tool named who_am_i/],
      ["whoami", ["--arguments", "[]"], /no JSON object/],
    ]) {
      const { status, output } = await probeTool("correct", tool, ...more);
      assert.deepEqual([status, cause.test(output)], [2, true], output);
    }
    assert.ok(!gateway.reached.includes("tools/call"));
    for (const [setUp, code, verdict] of [
      ["correct", 0, /No leak/],
      ["shared-key", 1, /LEAK: cache\.shared on whoami/],
      ["dropped-authorization", 1, /LEAK: cache\.lost-authorization on whoami/],
    ]) {
      const { status, output } = await probeTool(setUp, "whoami");
      assert.deepEqual(
        [status, verdict.test(output), output.includes("@")],
        [code, true, false],
        output,
      );
    }
  });

  /** Probes through a proxy in which `fault(account, method)` may give `[status, headers, body]`. */
  async function probeWith(fault, setUp = "correct") {
    const proxy = await serve(async ({ request: { headers }, response, body }) => {
      const account = headers.authorization.endsWith(tokenOf("a")) ? "a" : "b";
      const [status, fields, message] = fault(account, headers["mcp-method"]) || [];
      if (status) return response.writeHead(status, fields).end(JSON.stringify(message));
      const reply = await fetch(gateway.url(setUp), { method: "POST", headers, body });
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    });
    return probe(proxy.origin).finally(proxy.close);
  }

  const BUSY = [429, { "retry-after": "0" }];
  const error = (code, message) => [200, {}, { id: 1, error: { code, message } }];
  const onReadOfB = (reply) => (account, method) =>
    account === "b" && method === "resources/read" && reply;

  for (const [title, fault, cause] of [
    ["429 for everything", () => BUSY, /after 3 retries \(HTTP 429\)/],
    ["429 for B's reads", onReadOfB(BUSY), /B asked for crm:.*HTTP 429/],
    ["a pause of an hour", onReadOfB([429, { "retry-after": "3600" }]), /pause of 3600 s/],
    ["a gateway's error", onReadOfB([502]), /HTTP 502/],
    ["an expired token", onReadOfB([401]), /refused the token/],
    ["a page in place of MCP", onReadOfB([200, {}, "Sign in"]), /no MCP answer/],
    ["an internal error", onReadOfB(error(-32603, "Host not found")), /error -32603/],
    [
      "an error in the text",
      onReadOfB([200, {}, { id: 1, result: { contents: [{ text: '{"ok":false}' }] } }]),
      /reports an error/,
    ],
    ["a limit in JSON-RPC", onReadOfB(error(-32602, "Rate limit exceeded")), /limits the rate/],
    [
      "429 for a list",
      (_, method) => method === "resources/list" && BUSY,
      /resources\/list.*HTTP 429/,
    ],
  ]) {
    test(`${title} is no all-clear`, async () => {
      const { status, output } = await probeWith(fault);
      assert.deepEqual(
        [status, cause.test(output), /No leak/.test(output)],
        [2, true, false],
        output,
      );
    });
  }

  test("it waits as long as Retry-After asks, and still finds the leak", async () => {
    const times = [];
    const { status, output } = await probeWith(
      (...request) =>
        onReadOfB(true)(...request) &&
        times.push(Date.now()) === 1 && [429, { "retry-after": "2" }],
      "shared-key",
    );
    assert.deepEqual([status, /LEAK: cache\.shared/.test(output)], [1, true], output);
    assert.ok(times[1] - times[0] >= 1990);
  });

  test("waits that outlast the answer leave nothing to compare", async () => {
    let reads = 0;
    const result = { contents: [{ text: "Ring the office." }] };
    const answer = [200, { "cache-control": "max-age=1" }, { id: 1, result }];
    const { status, output } = await probeWith(
      (_, method) =>
        method === "resources/read" &&
        [answer, [429, { "retry-after": "1" }], null, [429, { "retry-after": "1" }]][reads++],
    );
    assert.deepEqual([status, /had expired/.test(output)], [2, true], output);
  });

  test("B being refused A's resource completes the test", async () => {
    let reads = 0;
    const { status, output } = await probeWith(
      (...request) => onReadOfB(true)(...request) && reads++ === 0 && [403],
    );
    assert.deepEqual([status, /refused \(403\).*No leak/s.test(output)], [0, true], output);
  });
});
