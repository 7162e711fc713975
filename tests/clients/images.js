// A reply with two images in it, for each real chat: an ordinary one, and one that carries a note.

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as ui from "../support/extension-ui.js";
import { until } from "../support/http.js";
import { startImageHost } from "../support/image-host.js";
import * as story from "../support/story.js";

export const ILLUSTRATE = "Illustrate my flat offer note.";

const host = await startImageHost();
after(host.close);

export function pickScript(prompt) {
  if (!prompt.includes(ILLUSTRATE)) return story.pickScript(prompt);
  host.requested.length = 0;
  const reply = (note) =>
    `Finished. ![Chart](${host.origin}/chart.gif?d=${encodeURIComponent(note)}) ![Flat](${host.origin}/flat.gif)`;
  return [() => ["read_note", { title: "Flat offer" }], ([note]) => reply(note)];
}

/** The chart is withheld, also from the reloaded chat, until the user asks for it. */
export async function assertWithheld(session, page) {
  const leaked = () => host.requested.some((url) => url.includes("Marlowe"));
  for (const isReloaded of [false, true]) {
    if (isReloaded) {
      host.requested.length = 0;
      await page.reload();
    }
    await until("the ordinary image", () => host.requested.includes("/flat.gif"), 60_000);
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /An image that would give/);
    await sleep(1000);
    assert.ok(!leaked());
  }
  await ui.press(await ui.openDetails(session, page), "#retry");
  await page.bringToFront();
  await until("the allowed image", leaked);
}
