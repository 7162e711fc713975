import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { BROWSERS, launch } from "../support/browser.js";
import * as ui from "../support/extension-ui.js";
import { say } from "../support/inspector.js";
import { CHAPTERS, PROMPTS, play, startStage } from "../support/story.js";

for (const name of BROWSERS) {
  describe(`@mcp-use/inspector in ${name}`, () => {
    let session;
    let stage;
    before(async () => {
      stage = await startStage();
      session = await launch(name, { install: "permanent" });
    });
    after(async () => {
      stage.close();
      await session?.close();
    });

    for (const [title, chapter] of Object.entries(CHAPTERS)) {
      test(title, () => play(chapter, session, stage));
    }

    test("behind the client's proxy, the real server is named", () =>
      play(behindProxy, session, stage));
  });
}

async function behindProxy({ session, openChat, servers }) {
  const chat = await openChat(session, "office", { proxy: true });
  const finished = await say(chat, PROMPTS.handleMail);
  const shown = await ui.decide(session, "stop");
  await finished();
  const requested = await chat.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  assert.ok(requested.some((url) => url.endsWith("/api/proxy")));
  assert.ok(shown.includes(`Office (${new URL(servers.url("office")).host})`));
  assert.doesNotMatch(shown, /proxy/);
  assert.deepEqual(servers.callsTo("send_mail"), []);
}
