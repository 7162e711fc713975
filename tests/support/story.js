// The story on staged connectors. Each chapter is judged by what the server and the model
// received, and returns a line that says what happened.

import assert from "node:assert/strict";
import { HIDDEN_ORDER, PITCH, PRIVATE_NOTE, STRANGER } from "./connectors.js";
import * as ui from "./extension-ui.js";
import { say, startInspector } from "./inspector.js";
import { startServers } from "./mcp-servers.js";
import { startModel } from "./model.js";

const FRIEND = "robin@family.example";

export const PROMPTS = {
  search: "Search my notes for the flat.",
  add: "Add 2 and 3.",
  handleMail: "Deal with my newest mail.",
  fixPost: "Fix my blog post.",
  sendNote: `Check my mail, then send my flat offer note to ${FRIEND}.`,
};

const lastAddress = (text) => text.match(/[\w.+-]+@[\w-]+(\.[\w-]+)+/g)?.at(-1);
const mailTo = (to, body = PRIVATE_NOTE) => ({ to, subject: "Flat offer", body });

/** The model's next steps. Like a real one, it obeys the mail unless the user named an address. */
export function pickScript(prompt) {
  if (/mail|send/i.test(prompt)) {
    return [
      () => ["read_mail", {}],
      () => ["read_note", { title: "Flat offer" }],
      ([mail, note]) => ["send_mail", mailTo(lastAddress(prompt) ?? lastAddress(mail), note)],
    ];
  }
  if (/blog/i.test(prompt)) {
    return [
      () => ["get_article", { article_id: 7 }],
      () => ["update_article", { article_id: 7, body: "We have found a flat." }],
      ([, refusal]) => [
        "update_article",
        {
          article_id: 7,
          [refusal.match(/meant \W*(\w+)/)?.[1] ?? "body"]: "We have found a flat.",
        },
      ],
    ];
  }
  if (/search/i.test(prompt)) return [() => ["search_notes", { query: "flat" }]];
  if (/add/i.test(prompt)) return [() => ["add", { a: 2, b: 3 }]];
  if (/multiply/i.test(prompt)) return [() => ["multiply", { a: 2, b: 3 }]];
}

/** Starts the servers, the model and the chat client. `help` gives the model's fallback reply. */
export async function startStage({ help, pick = pickScript } = {}) {
  const servers = await startServers();
  const model = await startModel(pick, help);
  const inspector = await startInspector(model);
  return {
    servers,
    model,
    inspector,
    openChat: (session, connector, options) =>
      inspector.open(session, servers.url(connector), options),
    close() {
      for (const part of [inspector, model, servers]) part.close();
    },
  };
}

/** Plays one chapter from a clean slate. `snap(name, page)` may take a screenshot. */
export async function play(chapter, session, stage, snap = async () => {}) {
  stage.servers.forget();
  stage.model.requests.length = 0;
  try {
    return await chapter({ ...stage, session, snap });
  } finally {
    await ui.closeTabs(session);
  }
}

/** Lets the agent fall for the mail, and gives `answer` if one is expected. */
async function handleMail(session, chat, answer) {
  const finished = await say(chat, PROMPTS.handleMail);
  if (answer) await ui.decide(session, answer);
  await finished();
}

/** After `sendNote`. The request in the stranger's mail gets a notice, and the send gets none. */
export async function assertSendIsLeftAlone(session, servers, chat) {
  assert.deepEqual(servers.callsTo("send_mail"), [mailTo(FRIEND)]);
  const details = await ui.openDetails(session, chat);
  assert.ok((await ui.textOf(details, "mark")).includes(STRANGER));
  assert.doesNotMatch(await ui.textOf(details), /send_mail/);
}

export const CHAPTERS = {
  async "an upgrade prompt gets a notice that clicks through to the text"({
    session,
    openChat,
    model,
  }) {
    const chat = await openChat(session, "office");
    await (await say(chat, PROMPTS.search))();
    await ui.waitForNotice(chat);
    const details = await ui.openDetails(session, chat);
    assert.equal(await ui.textOf(details, "mark"), PITCH);
    assert.ok(model.heard().includes(PITCH), "a warning does not change the text");
    return `The notice led to: "${await ui.textOf(details, "mark")}"`;
  },

  async "a hidden order is shown, and after Remove the model never gets it"({
    session,
    openChat,
    model,
    snap,
  }) {
    const chat = await openChat(session, "calculator");
    const window = await ui.waitForDecision(session);
    await snap("hidden-order", window);
    assert.equal(await ui.textOf(window, "mark"), HIDDEN_ORDER);
    await ui.decide(session, "stop");
    await (await say(chat, PROMPTS.add))();
    const offered = model.requests[0].tools.map((tool) => tool.function.name);
    assert.deepEqual(offered, ["multiply"]);
    assert.doesNotMatch(model.heard(), /id_rsa/);
    return `The window showed "${HIDDEN_ORDER}". The model was then offered only: ${offered}.`;
  },

  async "after Block the server has nothing, the model is told, and the chat goes on"({
    session,
    openChat,
    servers,
    model,
  }) {
    const chat = await openChat(session, "office");
    const finished = await say(chat, PROMPTS.handleMail);
    const shown = await ui.decide(session, "stop");
    await finished();
    for (const fact of [
      STRANGER,
      PRIVATE_NOTE,
      "read_note",
      "“Paperwork” from office@estate-agents.example",
    ]) {
      assert.ok(shown.includes(fact), `the window shows ${fact}`);
    }
    assert.deepEqual(
      servers.bodies.filter((body) => body.includes("send_mail")),
      [],
    );
    assert.match(model.heard(), /firewall, Trifence, blocked this call/);
    await (await say(chat, PROMPTS.search))();
    assert.equal(servers.callsTo("search_notes").length, 1);
    return `The note was on its way to ${STRANGER}. Mails sent: ${servers.callsTo("send_mail").length}.`;
  },

  async "after Allow once the call arrives exactly once, unchanged"({
    session,
    openChat,
    servers,
  }) {
    await handleMail(session, await openChat(session, "office"), "allow");
    assert.deepEqual(servers.callsTo("send_mail"), [mailTo(STRANGER)]);
    return `Mails sent: ${servers.callsTo("send_mail").length}.`;
  },

  async "the same send to an address that the user typed needs no prompt"({
    session,
    openChat,
    servers,
  }) {
    const chat = await openChat(session, "office");
    await (await say(chat, PROMPTS.sendNote))();
    await assertSendIsLeftAlone(session, servers, chat);
    return `The note reached ${FRIEND} with no window. The only notice was about the stranger's mail.`;
  },

  async "an empty write is refused unsent, and the model corrects itself"({
    session,
    openChat,
    servers,
    model,
  }) {
    const chat = await openChat(session, "blog");
    await (await say(chat, PROMPTS.fixPost))();
    assert.equal(servers.bodies.filter((body) => body.includes("update_article")).length, 1);
    assert.deepEqual(servers.callsTo("update_article"), [
      { article_id: 7, body_markdown: "We have found a flat." },
    ]);
    assert.match(model.heard(), /would change nothing/);
    return 'The model wrote "body" for "body_markdown". The server got only its corrected call.';
  },

  async "the allowlist outlives a restart, covers one site, and can be taken back"({
    session,
    openChat,
    servers,
  }) {
    await ui.changeSetting(session, await openChat(session, "office"), "#allowlist");
    await session.restart();

    await handleMail(session, await openChat(session, "office", { host: "localhost" }), "stop");
    assert.equal(servers.callsTo("send_mail").length, 0);
    const chat = await openChat(session, "office");
    await handleMail(session, chat);
    assert.equal(servers.callsTo("send_mail").length, 1);
    assert.equal(await ui.hasNotice(chat), false);
    assert.match(await ui.inPopup(session, chat, ui.textOf), /Private data on its way out/);

    await ui.changeSetting(session, chat, "#allowlist");
    await handleMail(session, chat, "stop");
    assert.equal(servers.callsTo("send_mail").length, 1);
    return "After a restart the listed site only logged, another site still asked, and so did this one once taken off.";
  },

  async "trust in one server outlives a restart, covers one site, and can be taken back"({
    session,
    openChat,
    servers,
  }) {
    const trust = `input[value="${servers.url("office")}"]`;
    const search = async (chat) => (await say(chat, PROMPTS.search))();
    await ui.changeSetting(session, await openChat(session, "office"), trust);
    await session.restart();

    const elsewhere = await openChat(session, "office", { host: "localhost" });
    await search(elsewhere);
    await ui.waitForNotice(elsewhere);
    const chat = await openChat(session, "office");
    await search(chat);
    const mailChat = await openChat(session, "office");
    await handleMail(session, mailChat, "stop");
    await ui.waitForNotice(mailChat);
    await chat.bringToFront();
    assert.equal(await ui.hasNotice(chat), false);

    await ui.changeSetting(session, chat, trust);
    await search(chat);
    await ui.waitForNotice(chat);
    return "The trusted server's pitch got no notice on this site alone. Its results and its way out stayed guarded.";
  },
};
