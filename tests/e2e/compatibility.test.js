// Pages with real libraries, or with globals of their own, work the same with and without the hook.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertDropped, LEAK } from "../support/bench.js";
import { withAndWithout } from "../support/compare.js";
import { PRIVATE_NOTE } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { EVENTS, startLibrarySite } from "../support/libraries/site.js";
import { startServers } from "../support/mcp-servers.js";

const OK = '{"ok":true}';
const TEXT = '{"say":"hello"}';
const SAID = JSON.parse(TEXT);
const loaded = (text) => ["loadstart,load", 200, text];

/** What the shared probes see on every page. */
const SHARED = {
  "fetch GET": OK,
  "fetch with a string": TEXT,
  "fetch with a Blob": TEXT,
  "fetch with a Request": TEXT,
  "fetch with a form": ["value", TEXT],
  "an event stream by fetch": EVENTS,
  "an event stream by XHR": loaded(EVENTS),
  "an event stream by EventSource": ['{"n":1}', "é😀", "2"],
  "XHR GET": loaded(OK),
  "XHR with a string": loaded(TEXT),
  "XHR with a Blob": loaded(TEXT),
  "a WebSocket": [TEXT, TEXT, "last", 1000],
  "a beacon": true,
};

const BY_CORE_JS = { loaded: true, fetchByUrl: 200, fetchWithParameters: "say=%C3%A9+%26" };
const BY_AXIOS = [{ n: 1 }, SAID, 404, "ERR_CANCELED"];
const BY_SOCKET_IO = ["é😀", [0, 123, 255], TEXT];

/** `own` is what the page's own probes see. `check` looks at what its server received. */
const REPLACING_GLOBALS = {
  "zone.js": {
    script: "zone",
    own: {
      promise: [true, "undefined"],
      fetch: ["app"],
      fetchBlob: ["app"],
      xhr: ["app", "XMLHttpRequest.send"],
      xhrBlob: ["app", "XMLHttpRequest.send"],
    },
  },
  Bluebird: { script: "bluebird", own: { map: [200, 200], fetchGivesNativePromise: true } },
  "core-js with forced polyfills": { script: "core-js-forced", own: BY_CORE_JS },
  "var URL": {
    script: "declared",
    inline: 'var URL = "/api";',
    own: { types: ["string", "function"] },
  },
  "function Request": {
    script: "declared",
    inline: "function Request() {} function Response() {} function Headers() {}",
    own: { types: ["function", "undefined"] },
  },
  // These hide a global from every script, and yet leave `window` as it was.
  "const, let and class": {
    script: "declared",
    inline: 'const URL = "/api"; let Promise, JSON, Map; class Request {} class Event {}',
    own: { types: ["string", "undefined"] },
  },
  "every global overwritten": { script: "overwritten", own: { left: [] } },
};

const PAGES = {
  ...REPLACING_GLOBALS,
  "core-js": { script: "core-js", own: BY_CORE_JS },
  axios: {
    script: "axios",
    own: { xhr: BY_AXIOS, fetch: BY_AXIOS, progress: [7, 7], blobProgress: [15, 15] },
  },
  jQuery: {
    script: "jquery",
    own: {
      get: { ok: true },
      form: "n%5B%5D=1&n%5B%5D=2",
      blob: SAID,
      synchronous: SAID,
      missing: [404, "error"],
    },
  },
  "socket.io": {
    script: "socket-io",
    own: { websocket: BY_SOCKET_IO, polling: BY_SOCKET_IO },
    check(received) {
      for (const transport of ["websocket", "polling"])
        assert.equal(received[`socket.io by ${transport}`].length, 3);
    },
  },
  Sentry: {
    script: "sentry",
    own: { flushed: true },
    check({ sentry: [{ traced }], "/echo/blob": [{ headers }] }) {
      assert.ok(traced.includes("fetch POST /echo/blob 200"));
      assert.ok(traced.includes("xhr POST /echo/xhr-blob 200"));
      assert.ok(headers["sentry-trace"]);
    },
  },
  msw: {
    script: "msw",
    own: { controller: "/mockServiceWorker.js", fetch: `Mocked ${TEXT}`, xhr: `Mocked ${TEXT}` },
  },
};

/** Each visit has a site of its own, so nothing that is stored about one reaches the next. */
async function visit(context, session, setup) {
  const site = await startLibrarySite(setup);
  context.after(() => ui.closeTabs(session).finally(site.close));
  return { page: await session.open(site.origin), received: site.received };
}

async function probe(context, session, setup) {
  const { page, received } = await visit(context, session, setup);
  const saw = JSON.parse(await page.evaluate(() => runProbes()));
  return { saw, received, hasNotice: await ui.hasNotice(page) };
}

withAndWithout("compatibility", (sessions) => {
  for (const [name, setup] of Object.entries(PAGES)) {
    test(`${name}: the page and its server see the same`, { timeout: 30_000 }, async (context) => {
      const [plain, guarded] = await Promise.all(
        [sessions.plain, sessions.guarded].map((session) => probe(context, session, setup)),
      );
      // Sameness would prove nothing if the page were broken without the extension too.
      const expected = { shared: SHARED, own: setup.own, uncaught: [] };
      assert.deepEqual({ plain: plain.saw }, { plain: expected });
      assert.equal(plain.received["/echo/blob"][0].body, TEXT);
      setup.check?.(plain.received);

      assert.deepEqual(guarded.saw, plain.saw);
      assert.deepEqual(guarded.received, plain.received);
      assert.equal(guarded.hasNotice, false);
    });
  }

  for (const [name, setup] of Object.entries(REPLACING_GLOBALS)) {
    test(`${name}: a leak is still blocked`, { timeout: 30_000 }, async (context) => {
      const session = sessions.guarded;
      const servers = await startServers();
      context.after(servers.close);
      const { page } = await visit(context, session, setup);
      const call = (...args) =>
        page.evaluate((args) => callTool(...args), [servers.url("office"), ...args]);

      assert.ok((await call("read_note", {})).includes(PRIVATE_NOTE));
      const reply = call("send_mail", LEAK);
      // A call that is not held ends first, and then no window is worth waiting for.
      const isHeld = await Promise.race([ui.waitForDecision(session), reply.then(() => false)]);
      assert.ok(isHeld, "the mail was not held");
      await ui.decide(session, "stop");
      assert.match(await reply, /blocked this call/);
      await assertDropped({ session, servers });
    });
  }
});
