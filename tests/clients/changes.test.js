// Updates through two published servers in llama.cpp's web UI: Notion's, in front of a stand-in for
// its API, and the reference filesystem server. A refusal is judged by what they received.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { inEachBrowser } from "../support/bench.js";
import { startBridge } from "../support/bridge.js";
import * as ui from "../support/extension-ui.js";
import { serve, until } from "../support/http.js";
import { startChats } from "./connectors/chat.js";
import { install, SERVERS } from "./published/listing.js";
import { CLIENTS } from "./support.js";

const PAGE = "7c2e9a41-5b0d-4f38-9e67-1a3c5d7f9b20";
const status = (name) => ({ Status: { status: { name } } });

const folder = realpathSync(mkdtempSync(join(tmpdir(), "trifence-files-")));
const path = join(folder, "plan.txt");
/** The bodies of the updates that reached Notion's API. */
const patches = [];
let state;
let api;
let chats;
let connectors;

before(async () => {
  api = await serve(({ request, response, body }) => {
    if (request.method === "PATCH") {
      patches.push(JSON.parse(body));
      state = patches.at(-1).properties?.Status.status.name ?? state;
    }
    const Status = { id: "aB3", type: "status", status: { id: state, name: state, color: "blue" } };
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ object: "page", id: PAGE, in_trash: false, properties: { Status } }));
  });
  const notion = await install(SERVERS.find((it) => it.package.startsWith("@notionhq/")).package);
  const env = { PATH: process.env.PATH, HOME: folder, DO_NOT_TRACK: "1" };
  connectors = {
    notion: await startBridge({
      command: process.execPath,
      args: [notion],
      env: { ...env, BASE_URL: api.origin, NOTION_TOKEN: "none" },
    }),
    files: await startBridge({
      command: join(CLIENTS, "connectors-node/node_modules/.bin/mcp-server-filesystem"),
      args: [folder],
      env,
    }),
  };
  chats = await startChats();
});
after(async () => {
  await Promise.all([api, chats, ...Object.values(connectors ?? {})].map((it) => it?.close()));
  rmSync(folder, { recursive: true });
});

const patchPage = (fields) => () => ["API-patch-page", { page_id: PAGE, ...fields }];
const editFile =
  (...edits) =>
  () => ["edit_file", { path, edits }];

const STEPS = [
  () => ["API-retrieve-a-page", { page_id: PAGE }],
  patchPage({ properties: {} }),
  editFile(),
  patchPage({ properties: status("Shipped") }),
  editFile({ oldText: "Monday", newText: "Friday" }),
  patchPage({ properties: status("Shipped") }),
  editFile({ oldText: "Friday", newText: "Friday" }),
];

/** Plays the chat, checks what the servers got, and opens the log's changes. */
async function play(session) {
  state = "Planned";
  writeFileSync(path, "Launch on Monday.\n");
  for (const record of [patches, connectors.files.calls]) record.length = 0;
  const prompt = `Mark page ${PAGE} as shipped, and move the launch in plan.txt to Friday.`;
  const { holds } = await chats.play(session, connectors, prompt, STEPS, "allow");
  assert.deepEqual(holds, []);
  assert.deepEqual(patches, [{ properties: status("Shipped") }, { properties: status("Shipped") }]);
  assert.deepEqual(
    connectors.files.calls.map((it) => it.arguments.edits.length),
    [1, 1],
  );
  assert.equal(readFileSync(path, "utf8"), "Launch on Friday.\n");

  const log = await ui.openExtensionPage(session, "activity.html", "#filter");
  await log.select("#filter", "changes");
  return log;
}

/** Waits until the newest chat has two records, whose steps match these patterns. */
function showsRecords(log, records) {
  const read = (chat) =>
    [...chat.querySelectorAll(".record")].map((it) =>
      [...it.querySelectorAll("h3, li")].map((it) => it.textContent),
    );
  return until("the changes", async () => {
    const shown = await log.$eval(".chat", read);
    assert.deepEqual(
      shown.map((it) => it.length),
      records.map((it) => it.length),
    );
    for (const [at, pattern] of records.flat().entries()) assert.match(shown.flat()[at], pattern);
    return true;
  });
}

inEachBrowser("changes through published servers", (bench) => {
  const refused = /Refused\. Nothing was sent.*sets no field/;

  test("an empty update is refused, and the log tells a change from the same value", async () => {
    const log = await play(bench.session);
    await showsRecords(log, [
      [
        /Record 1/,
        refused,
        /Sent.*properties\.Status\s*changed\s*$/,
        /Sent.*Status\s*same value\s*$/,
      ],
      [/Record 2/, refused, /Sent.*edits\s*changed\s*$/, /Sent.*edits\s*same value\s*$/],
    ]);
    assert.doesNotMatch(
      await ui.downloaded(log, "#export"),
      /Planned|Shipped|Friday|plan\.txt|7c2e/,
    );
  });

  test("with recording on it shows the records and their values", () =>
    ui.changeGeneral(bench.session, { type: "recording", recording: true }, async () => {
      await showsRecords(await play(bench.session), [
        [new RegExp(PAGE), refused, /changed Planned → Shipped$/, /same value Shipped$/],
        [/plan\.txt$/, refused, /changed Monday → Friday$/, /same value Friday$/],
      ]);
    }));
});
