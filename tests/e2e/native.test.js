// The wrapped APIs behave like the native ones: each probe sees the same with and without the hook.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { withAndWithout } from "../support/compare.js";
import * as ui from "../support/extension-ui.js";
import { startSite } from "../support/site.js";

const REPLY = '{ "jsonrpc": "2.0", "id": 1, "result": { "n": 1.50, "text": "é😀" } }';
const ODD_STREAM = Buffer.concat([
  Buffer.from(`\ufeff: hello\rid: 1\r\ndata:\r\n\r\nretry: 5\ndata: ${REPLY}\r\r`),
  Buffer.from([0xff, 0xfe]),
  Buffer.from("\n\ndata: unfinished"),
]);

const steps = new EventEmitter();
const socketLog = [];
let closed;

const head = (response, type, status = 200) =>
  response.writeHead(status, { "content-type": type, "x-probe": "yes" });
const stream = (response) => head(response, "text/event-stream");
const json = (response, value) => head(response, "application/json").end(JSON.stringify(value));

const routes = {
  "/json": ({ response }) => head(response, "application/json").end(REPLY),
  "/other": ({ response }) => json(response, {}),
  "/redirect": ({ response }) => response.writeHead(307, { location: "/json" }).end(),
  "/error": ({ response }) => head(response, "text/plain", 500).end("Out of order"),
  "/empty": ({ response }) => response.writeHead(204).end(),
  "/hang-up": ({ response }) => response.destroy(),
  "/silent": () => {},
  "/echo": ({ request: { headers }, response, body }) =>
    json(response, [body.toString(), headers["x-probe"], headers["content-type"], headers.referer]),
  async "/odd-stream"({ response }) {
    stream(response);
    for (let at = 0; at < ODD_STREAM.length; at += 3) {
      response.write(ODD_STREAM.subarray(at, at + 3));
      await sleep(2);
    }
    response.end();
  },
  async "/stepped"({ response }) {
    stream(response);
    for (const event of [`data: ${REPLY}\n\n`, ": keep-alive\n", `data: ${REPLY}\r\n\r\n`]) {
      response.write(event);
      await once(steps, "step");
    }
    response.end();
  },
  "/step": ({ response }) => response.end(String(steps.emit("step"))),
  "/endless"({ response }) {
    // Chromium reads a cancelled body for five more seconds if it hopes to reuse the connection.
    response.setHeader("connection", "close");
    stream(response).write(`data: ${REPLY}\n\n`);
    // Firefox itself hangs up on a cancelled body only when more of it arrives.
    const beat = setInterval(() => response.write(": keep-alive\n\n"), 100);
    closed = once(response, "close").then(() => clearInterval(beat));
  },
  "/when-closed": ({ response }) => closed.then(() => response.end("closed")),
  "/legacy": ({ response }) =>
    stream(response).end(
      `event: endpoint\ndata: /post\n\nid: 1\ndata: ${REPLY}\n\nid: 2\ndata: {}\n\n`,
    ),
  "/socket-log": ({ response }) => json(response, socketLog.splice(0)),
};

withAndWithout("the wrapped APIs", (sessions) => {
  let site;
  before(async () => {
    site = await startSite(routes);
    new WebSocketServer({ server: site.server }).on("connection", (socket) => {
      socket.on("message", (data, binary) => {
        socketLog.push([data.toString(), binary]);
        if (data.toString() === "close") socket.close(4000, "done");
        else socket.send(data, { binary });
      });
    });
  });
  after(() => site.close());

  test("look the same to a page", async (suite) => {
    const plain = await sessions.plain.open(`${site.origin}/probes`);
    const guarded = await sessions.guarded.open(`${site.origin}/probes`);
    for (const name of await plain.evaluate(() => Object.keys(probes))) {
      await suite.test(name, { timeout: 10_000 }, async () => {
        const run = (page) =>
          page.evaluate(async (name) => JSON.stringify(await probes[name]()), name);
        const expected = JSON.parse(await run(plain));
        assert.deepEqual(JSON.parse(await run(guarded)), expected);
      });
    }

    // Sameness would prove nothing if the hook had missed this traffic.
    const inspected = await ui.inPopup(sessions.guarded, guarded, ui.textOf);
    for (const name of ["Json", "Odd-stream", "Stepped", "Silent", "Legacy"]) {
      assert.ok(inspected.includes(`${name} (${new URL(site.origin).host})`), name);
    }
    // Two servers that would look alike are shown by their addresses.
    assert.ok(inspected.includes(`${site.origin.replace("http", "ws")}/echo`));
  });
});
