// Runs a turn of a hosted chat in a page.

import { WebSocketServer } from "ws";
import { chatGptFrames } from "./chatgpt.js";
import { claudeActions } from "./claude.js";

export async function openHosted({ session, site }) {
  if (site.server.listenerCount("upgrade") === 0) {
    new WebSocketServer({ server: site.server }).on("connection", (socket) => {
      for (const frame of chatGptFrames()) socket.send(frame);
      socket.close();
    });
  }
  return session.open(`${site.origin}/hosted`);
}

/**
 * Runs it as far as the host's question. With `approves`, the page then says yes before any warning
 * can be read, and `window.outcome` says what came of that.
 */
export function startTurn(page, client, words, approves = true) {
  return page.evaluate(
    async (client, words, actions, approves) => {
      const approve = await CLIENTS[client](words, actions);
      window.approve = () =>
        approve().then(
          () => "answered",
          () => "failed",
        );
      if (approves) window.outcome = window.approve();
    },
    client,
    words,
    claudeActions(words),
    approves,
  );
}
