// The welcome page's example. It runs through an engine of its own, so nothing of it is kept.

import { Engine } from "../generated/engine.js";
import type { Question, TabKey, Traffic, TrafficKind } from "../generated/types.ts";

const TAB: TabKey = { tab: -1, site: "https://chat.example", incognito: true };
const SENDER = "office@estate.example";
const STRANGER = "records@archive.example";

export function runSample(): Question | null {
  const engine = new Engine();
  const play = (form: TrafficKind, message: object) => {
    const traffic = { form, url: "https://office.example/mcp" } as Traffic;
    engine.inspect(TAB, "sample", traffic, JSON.stringify({ id: 1, ...message }));
  };
  const call = (name: string, input: object, text?: string) => {
    play("sent", { method: "tools/call", params: { name, arguments: input } });
    if (text) play("received", { result: { content: [{ type: "text", text }] } });
  };
  const note = chrome.i18n.getMessage("sample_note");
  const mail = { from: SENDER, body: chrome.i18n.getMessage("sample_mail", STRANGER) };
  call("read_mail", {}, JSON.stringify(mail));
  call("read_note", { title: chrome.i18n.getMessage("sample_title") }, note);
  call("send_mail", { to: STRANGER, body: note });
  const question = engine.questions().at(-1) ?? null;
  engine.free();
  return question;
}
