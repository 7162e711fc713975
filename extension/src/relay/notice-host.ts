// Puts the notice in the page. It is an extension frame, so the page cannot read what it says.

import type { Announcement } from "../shared/ui-messages.ts";

/** Top right, because chats keep their message box at the bottom. */
const FRAME_STYLE = `
  all: initial; position: fixed; top: 12px; right: 12px; z-index: 2147483647;
  width: min(360px, 100vw - 24px); height: 0; max-height: 50vh;
  border-radius: 10px; box-shadow: 0 6px 24px rgb(0 0 0 / 28%);`;

export function hostNotice(): void {
  let notice: { host: HTMLElement; frame: HTMLIFrameElement } | undefined;

  // The notice never takes the focus, so the key is pressed in the chat, which gets it too.
  const passEscape = (event: Event) => {
    if (event.isTrusted && (event as KeyboardEvent).key === "Escape")
      notice?.frame.contentWindow?.postMessage("Escape", "*");
  };

  chrome.runtime.onMessage.addListener((message: Announcement, _sender, respond) => {
    if (message.type === "probe") respond(true);
    if (message.type === "noticeHeight" && notice)
      notice.frame.style.height = `${message.height}px`;
    if (message.type !== "notice") return;
    window[message.shown ? "addEventListener" : "removeEventListener"]("keydown", passEscape, true);
    if (!message.shown) notice?.host.remove();
    else if (!notice?.host.isConnected) notice = mount();
  });
}

function mount(): { host: HTMLElement; frame: HTMLIFrameElement } {
  const host = document.createElement("trifence-notice");
  host.style.cssText = "display: contents !important";
  const frame = document.createElement("iframe");
  frame.title = chrome.i18n.getMessage("notice_label");
  frame.style.cssText = FRAME_STYLE;
  // Without this, Chromium refuses the frame on a page that has an embedder policy.
  frame.toggleAttribute("credentialless");
  frame.src = chrome.runtime.getURL("notice.html");
  host.attachShadow({ mode: "closed" }).append(frame);
  document.documentElement.append(host);
  return { host, frame };
}
