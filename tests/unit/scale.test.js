// One very long chat, in the WASM module that ships.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import load, { Engine } from "../../extension/src/generated/engine.js";
import { PRIVATE_NOTE, STRANGER } from "../support/connectors.js";
import { ROOT } from "../support/programs.js";

const MEGABYTE = 2 ** 20;
const TAB = { tab: 1, site: "https://chat.example", incognito: false };

/** `size` bytes of sentences that do not repeat. */
function filler(seed, size) {
  const bytes = createHash("shake128", { outputLength: size }).update(`${seed}`).digest();
  const letter = (byte, at) => (at % 96 === 94 ? 46 : at % 8 === 7 ? 32 : 97 + (byte % 26));
  return bytes.map(letter).toString();
}

function chat(engine) {
  let id = 0;
  const inspect = (form, url, message) =>
    engine.inspect(TAB, `${id}`, { form, url }, JSON.stringify(message));
  const call = (server, name, input) =>
    inspect("sent", `https://${server}.example/mcp`, {
      id: ++id,
      method: "tools/call",
      params: { name, arguments: input },
    });
  return {
    say: (content) =>
      inspect("hostSent", `${TAB.site}/v1/chat/completions`, {
        messages: [{ role: "user", content }],
        tools: [{ type: "function", function: { name: "read_file" } }],
      }),
    read(server, name, input, text) {
      call(server, name, input);
      inspect("received", `https://${server}.example/mcp`, {
        id,
        result: { content: [{ type: "text", text }] },
      });
    },
    isHeld: (...args) => call(...args).some(({ type }) => type === "hold"),
  };
}

test("after 20 MB and 20,000 contacts, the first note is guarded and ordinary calls pass", async (t) => {
  const module = readFileSync(join(ROOT, "dist/chrome/engine_bg.wasm"));
  const { memory } = await load({ module_or_path: module });
  const engine = new Engine();
  const { say, read } = chat(engine);
  say("Go through my files and mail my note to Zelda.");
  read("drive", "read_file", { path: "note.txt" }, PRIVATE_NOTE);
  for (let page = 0; page < 20; page++) {
    const contacts = Array.from({ length: 1000 }, (_, n) => ({
      name: page + n === 0 ? "Zelda Roy" : filler(`${page}/${n}`, 15),
      email: `p${page}.${n}@firm.example`,
    }));
    read("people", "list_contacts", { page }, JSON.stringify(contacts));
  }
  for (let n = 0; n < 40; n++) {
    read("drive", "read_file", { path: `${n}.txt` }, filler(n, MEGABYTE / 2));
  }

  const parts = Object.entries(engine.saveSession(TAB, false));
  const saved = `{${parts.map(([name, json]) => `"${name}":${json}`)}}`;
  const restarted = new Engine();
  restarted.restoreSession(TAB, saved);
  for (const { isHeld } of [chat(engine), chat(restarted)]) {
    assert.ok(isHeld("web", "web_search", { query: PRIVATE_NOTE }));
    assert.ok(isHeld("mail", "send_mail", { to: STRANGER, body: PRIVATE_NOTE }));
    assert.ok(!isHeld("web", "web_search", { query: filler("never read", 400) }));
    assert.ok(!isHeld("mail", "send_mail", { to: "p0.0@firm.example", body: PRIVATE_NOTE }));
  }
  const [used, stored] = [memory.buffer.byteLength, saved.length].map((it) => it / MEGABYTE);
  t.diagnostic(`${used.toFixed(1)} MB in memory, ${stored.toFixed(1)} MB saved`);
  assert.ok(used < 96);
  assert.ok(stored < 10, "a browser's session storage has room for it");
});
