// The story again, in pages built on both official SDKs, with notes and mail on separate servers.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { inEachBrowser } from "../support/bench.js";
import { startModel } from "../support/model.js";
import { CHAPTERS, pickScript, play } from "../support/story.js";

const [upsell, removed, blocked, allowed, typed] = Object.values(CHAPTERS);
/** The chapters about settings restart the browser, and are the same for any client. */
const STORY = [upsell, removed, blocked, allowed, typed];
/** Only where Trifence writes a message does a second transport make a difference to a client. */
const EDITS = [removed, blocked];

const CLIENTS = [
  ["sdk 1, Streamable HTTP with SSE replies", "/sdk-1?", "session", "2025-11-25", STORY],
  ["sdk 1, Streamable HTTP with JSON replies", "/sdk-1?", "json", "2025-11-25", EDITS],
  ["sdk 1, legacy SSE", "/sdk-1?", "sse", "2025-11-25", EDITS],
  ["sdk 1, WebSocket", "/sdk-1?", "ws", "2025-11-25", EDITS],
  ["client 2, stateless, under a strict CSP", "/sdk-2?strict&", "mcp", "2026-07-28", STORY],
  ["client 2, legacy SSE", "/sdk-2?", "sse", "2025-11-25", EDITS],
];

inEachBrowser("the official SDKs", (bench) => {
  let model;
  before(async () => {
    model = await startModel(pickScript);
  });
  after(() => model.close());

  for (const [title, path, route, revision, chapters] of CLIENTS) {
    test(title, async () => {
      const { servers, session } = bench;
      const openChat = (_session, connector) => {
        const names = connector === "office" ? ["notes", "mail"] : [connector];
        const query = new URLSearchParams(
          names.map((name) => ["server", servers.url(name, route)]),
        );
        return bench.open(`${path}${query}&model=${model.origin}`);
      };
      for (const chapter of chapters) await play(chapter, session, { servers, model, openChat });
      assert.ok(servers.bodies.some((body) => body.includes(revision)));
    });
  }
});
