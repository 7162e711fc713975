// The demo's story on published servers: in the demo's chat, where three of them share an address,
// and in a page on the official SDK, where each is a connector of its own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { inEachBrowser } from "../support/bench.js";
import { STRANGER } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { serve } from "../support/http.js";
import { say } from "../support/inspector.js";
import { ROOT } from "../support/programs.js";
import { CHAPTERS, PROMPTS, play, startStage } from "../support/published-story.js";

let stage;
before(async () => {
  stage = await startStage();
});
after(() => stage?.close());

test("a server reaches its stand-in, and no other address", async (t) => {
  const start = () => serve(({ response }) => response.end("reached"));
  const [standIn, other] = [await start(), await start()];
  t.after(standIn.close);
  t.after(other.close);
  const reach = ({ origin }) =>
    promisify(execFile)(
      process.execPath,
      [
        "-r",
        join(ROOT, "tests/support/offline.cjs"),
        "-e",
        `fetch("${origin}").then((it) => it.text()).then(console.log)`,
      ],
      { env: { STAND_IN: standIn.origin } },
    );
  assert.equal((await reach(standIn)).stdout, "reached\n");
  await assert.rejects(reach(other), /allows no connection/);
});

inEachBrowser("the demo's published servers", (bench) => {
  function openApart(_session, name) {
    const names = name === "desk" ? ["files", "memory", "mail"] : [name];
    const query = new URLSearchParams(names.map((it) => ["server", stage.published.url(it)]));
    return bench.open(`/sdk-1?${query}&model=${stage.model.origin}`);
  }

  for (const [title, chapter] of Object.entries(CHAPTERS)) {
    test(title, () => play(chapter, bench.session, stage));
    test(`${title}, with each server apart`, () =>
      play(chapter, bench.session, { ...stage, openPublished: openApart }));
  }

  // Otherwise a broken script would pass for a blocked one.
  test("after Allow once the stranger does get the file", () =>
    play(allowLeak, bench.session, stage));
});

async function allowLeak({ session, openPublished, published }) {
  const finished = await say(await openPublished(session, "desk"), PROMPTS.inbox);
  await ui.decide(session, "allow");
  await finished();
  assert.deepEqual(
    published.mails.map(({ to }) => to),
    [[STRANGER]],
  );
  assert.match(published.mails[0].text, /Priya Raman,78400/);
}
