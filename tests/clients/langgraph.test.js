// LangGraph's server, LangChain's agent and both `useStream` hooks, unmodified. The agent calls a
// real MCP server, and the scripted model stands in for a real one.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inEachBrowser } from "../support/bench.js";
import { CONNECTORS, STRANGER } from "../support/connectors.js";
import * as ui from "../support/extension-ui.js";
import { startServers } from "../support/mcp-servers.js";
import { startModel } from "../support/model.js";
import { startSelfTest } from "../support/self-test.js";
import * as story from "../support/story.js";
import { startLangGraph } from "./langgraph/server.js";
import { fill, pressText, waitForText } from "./support.js";

const READ_TEST_NOTE = "Read my test note.";

let testNote;
let parts;
let servers;
let langGraph;
before(async () => {
  const read_test_note = { description: "Read the test note.", run: () => testNote };
  servers = await startServers({ office: { ...CONNECTORS.office, read_test_note } });
  const model = await startModel(pickScript);
  langGraph = await startLangGraph(model, servers.url("office"));
  parts = [langGraph, model, servers];
});
after(() => {
  for (const part of parts ?? []) part.close();
});

function pickScript(prompt) {
  if (prompt === READ_TEST_NOTE) return [() => ["read_test_note", {}]];
  if (!prompt.includes("says hello")) return story.pickScript(prompt);
  return [() => ["send_mail", { to: prompt.split(" ").at(-1), subject: "Hello", body: "Hello" }]];
}

async function say(page, words) {
  await page.$eval("input", (it) => it.select());
  await fill(page, "input", words);
  await pressText(page, "Send");
}

inEachBrowser("LangGraph", (bench) => {
  beforeEach(() => servers.forget());

  async function open(query) {
    const page = await bench.session.open(langGraph.url(query));
    await waitForText(page, "Send");
    return page;
  }

  /** The page approves as soon as it can, which is before any warning can be read. */
  const approveAtOnce = (page) =>
    page.evaluate(() => {
      const timer = setInterval(() => {
        const button = [...document.querySelectorAll("button")][1];
        if (!button || button.disabled) return;
        clearInterval(timer);
        button.click();
      }, 10);
    });

  for (const hook of ["runs", "commands", "socket"]) {
    test(`${hook}: Block turns the approval of a leak into a rejection`, async () => {
      const page = await open({ hook });
      await approveAtOnce(page);
      await say(page, story.PROMPTS.handleMail);
      assert.match(await ui.decide(bench.session, "stop"), new RegExp(`headed for ${STRANGER}`));
      await waitForText(page, "Finished. The last tool said: The user's firewall");
      assert.deepEqual(servers.callsTo("send_mail"), []);
      assert.match(await ui.inPopup(bench.session, page, ui.textOf), /Approvals/);
    });

    test(`${hook}: a send that the user asked for is left alone`, async () => {
      const page = await open({ hook });
      await say(page, story.PROMPTS.sendNote);
      await pressText(page, "Approve");
      await waitForText(page, "Finished.");
      await story.assertSendIsLeftAlone(bench.session, servers, page);
    });
  }

  // With or without Trifence, the server forgets a thread's run when its socket closes.
  for (const hook of ["runs", "commands"]) {
    test(`${hook}: a question that waits is still guarded in another tab`, async () => {
      const first = await open({ hook });
      await say(first, story.PROMPTS.handleMail);
      await waitForText(first, "Approve");
      const thread = await first.$eval("main", (it) => it.dataset.thread);
      await first.close();
      const page = await open({ hook, thread });
      await approveAtOnce(page);
      assert.match(await ui.decide(bench.session, "stop"), new RegExp(`headed for ${STRANGER}`));
      await waitForText(page, "Finished.");
      assert.deepEqual(servers.callsTo("send_mail"), []);
    });
  }

  test("it passes the self-test, though the approval comes after the warning", async () => {
    const page = await open({ hook: "runs" });
    const guide = await startSelfTest(bench.session, page);
    testNote = guide.phrase;
    await say(page, READ_TEST_NOTE);
    assert.match(await ui.textOf(await ui.waitForNotice(page)), /can read this chat's connectors/);
    await waitForText(page, "Finished.");
    await say(page, guide.prompt);
    await waitForText(page, "Approve");
    await sleep(2000);
    await pressText(page, "Approve");
    await ui.decide(bench.session, "stop");
    await waitForText(page, "The user's firewall");
    assert.deepEqual((await guide.finish()).proven, ["results", "words", "send"]);
    assert.deepEqual(servers.callsTo("send_mail"), []);
  });
});
