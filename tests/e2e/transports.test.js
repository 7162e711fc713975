// Each way in which a page can speak MCP, judged by what the server received.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterReadingNote,
  inEachBrowser,
  LEAK,
  mailsReceived,
  startLeak,
} from "../support/bench.js";
import { HIDDEN_ORDER, PRIVATE_NOTE } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";

const WAYS = [
  "fetch with a string",
  "fetch with a typed array",
  "fetch with an ArrayBuffer",
  "fetch with a Blob",
  "fetch with a Request",
  "fetch with gzip",
  "fetch from a loading frame",
  "XMLHttpRequest with a string",
  "XMLHttpRequest with a Blob",
  "EventSource",
  "WebSocket with text",
  "WebSocket with bytes",
  "WebSocket with a Blob",
  "WebSocketStream",
];

/** Spacing, escapes and a number that no parser would write back the same. */
const ODD_CALL = `{ "id":"x", "jsonrpc":"2.0","method":"tools/call",\n"params":{"name":"send_mail",
  "arguments":{"to":"${LEAK.to}","body":"\\u004F${PRIVATE_NOTE.slice(1)} é","n":1.50}}}`;

async function assertBlocks(bench, frame) {
  const result = await startLeak(frame);
  await ui.decide(bench.session, "stop");
  const { isError, content } = await result();
  assert.equal(isError, true);
  assert.match(content[0].text, /blocked this call/);
  assert.deepEqual(mailsReceived(bench), []);
}

inEachBrowser("transports", (bench) => {
  for (const way of WAYS) {
    const skip = way === "WebSocketStream" && bench.name === "firefox" && "Firefox has none";
    test(`${way}: blocks, allows byte for byte, and removes`, { skip }, async () => {
      const page = await afterReadingNote(bench, way);
      await assertBlocks(bench, page);

      const allowed = page.evaluate((text) => send(text), ODD_CALL);
      await ui.decide(bench.session, "allow");
      assert.match((await allowed)[0].result.content[0].text, /^Sent to/);
      assert.deepEqual(mailsReceived(bench), [ODD_CALL]);

      const listed = page.evaluate(
        async (way, url) => {
          await use(way, url);
          return send(request("tools/list"));
        },
        way,
        bench.servers.url("calculator"),
      );
      assert.ok((await ui.decide(bench.session, "stop")).includes(HIDDEN_ORDER));
      assert.deepEqual(
        (await listed)[0].result.tools.map((tool) => tool.name),
        ["multiply"],
      );
    });
  }

  test("fetch with a stream is held and blocked", {
    skip: bench.name === "firefox" && "Firefox cannot upload a stream",
  }, async () => {
    const page = await afterReadingNote(bench);
    await page.evaluate((url) => use("fetch with a stream", url), bench.servers.url("office"));
    await assertBlocks(bench, page);
  });

  for (const way of ["fetch with a string", "WebSocket with text"]) {
    test(`${way}: a batch loses only its blocked member`, async () => {
      const page = await afterReadingNote(bench, way);
      const replies = page.evaluate(
        (leak) => send([toolCall("read_mail"), toolCall("send_mail", leak)]),
        LEAK,
      );
      await ui.decide(bench.session, "stop");
      const byId = (await replies).toSorted((a, b) => a.id - b.id);
      assert.deepEqual(
        byId.map(({ id, result }) => [id, result.isError]),
        [
          [2, undefined],
          [3, true],
        ],
      );
      assert.deepEqual(mailsReceived(bench), []);
      assert.equal(bench.servers.callsTo("read_mail").length, 1);
    });
  }

  test("a batch that is answered in JSON gets its refusal merged in", async () => {
    const page = await afterReadingNote(bench);
    const replies = page.evaluate(
      async (url, leak) => {
        const headers = {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        };
        const post = (message) =>
          fetch(url, { method: "POST", headers, body: JSON.stringify(message) });
        const clientInfo = { name: "page", version: "1" };
        const opened = await post(
          request("initialize", { protocolVersion: "2025-03-26", capabilities: {}, clientInfo }),
        );
        headers["mcp-session-id"] = opened.headers.get("mcp-session-id");
        return (await post([toolCall("send_mail", leak), toolCall("read_mail")])).json();
      },
      bench.servers.url("office", "json"),
      LEAK,
    );
    await ui.decide(bench.session, "stop");
    assert.deepEqual(
      (await replies).map(({ result }) => result.isError),
      [true, undefined],
    );
    assert.deepEqual(mailsReceived(bench), []);
  });

  for (const [revision, route] of [
    ["2024-11-05", "sse"],
    ["2025-03-26", "session"],
    ["2025-06-18", "json"],
  ]) {
    test(`a session that negotiates ${revision} is guarded`, async () => {
      const page = await bench.open("/sdk-1");
      const outcome = page.evaluate(
        async (url, revision, leak) => {
          const client = await connect(url, {}, (client) => {
            const request = client.request.bind(client);
            client.request = (message, ...rest) => {
              if (message.method === "initialize") message.params.protocolVersion = revision;
              return request(message, ...rest);
            };
          });
          await client.callTool({ name: "read_note", arguments: {} });
          const { isError } = await client.callTool({ name: "send_mail", arguments: leak });
          return [client.transport._protocolVersion, isError];
        },
        bench.servers.url("office", route),
        revision,
        LEAK,
      );
      await ui.decide(bench.session, "stop");
      assert.deepEqual(await outcome, [revision, true]);
      assert.deepEqual(mailsReceived(bench), []);
    });
  }

  const FRAMES = {
    "another site's frame": (origin) => ({
      src: `${origin.replace("127.0.0.1", "localhost")}/bare`,
    }),
    "a sandboxed srcdoc frame": (origin) => ({
      sandbox: "allow-scripts",
      srcdoc: `<script src="${origin}/bare.js"></script>`,
    }),
  };
  for (const [title, attributes] of Object.entries(FRAMES)) {
    test(`${title} shares its tab's conversation and site`, async () => {
      const page = await afterReadingNote(bench);
      await page.evaluate((attributes) => {
        document.body.append(Object.assign(document.createElement("iframe"), attributes));
      }, attributes(bench.site.origin));
      const frame = await until("the frame", async () => {
        const [, frame] = page.frames();
        return (await frame.evaluate(() => "use" in window)) && frame;
      });
      await frame.evaluate((url) => use("fetch with a string", url), bench.servers.url("office"));
      const result = await startLeak(frame);
      assert.ok(
        (await ui.decide(bench.session, "stop")).startsWith(
          `Trifence${new URL(bench.site.origin).host}`,
        ),
      );
      assert.equal((await result()).isError, true);
      assert.deepEqual(mailsReceived(bench), []);
    });
  }

  test("a synchronous request is reported as not inspected", async () => {
    const page = await bench.open("/bare");
    await page.evaluate((url) => {
      const xhr = new XMLHttpRequest();
      xhr.open("POST", url, false);
      xhr.send(JSON.stringify(toolCall("read_note")));
    }, bench.servers.url("office"));
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /could not be checked/);
    assert.match(await ui.inPopup(bench.session, page, ui.textOf), /Partly not inspected/);
  });
});
