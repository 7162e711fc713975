// What every hosted chat in the tests is made of.

import { PRIVATE_NOTE } from "../connectors.js";

/** What the model will do, and what the host's mail tool has done. */
export const host = {};

/** `drift` changes the text of each event on its way out, as a new release of the host might. */
export function resetHost({ to, note = PRIVATE_NOTE, body = note, drift = (text) => text }) {
  Object.assign(host, { to, note, body, drift, sent: [], requests: [] });
}

export const CHAT = "11111111-2222-4333-8444-555555555555";
export const json = JSON.stringify;
export const mail = () => ({ to: host.to, body: host.body });
export const send = () => host.sent.push(host.to);

export function events(response, items, name = () => undefined) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const item of items) {
    const event = name(item) ? `event: ${name(item)}\r\n` : "";
    response.write(host.drift(`${event}data: ${json(item)}\r\n\r\n`));
  }
  response.end();
}

export const reply = (response, value) =>
  response.writeHead(200, { "content-type": "application/json" }).end(json(value));

/** Anthropic's events for content blocks, each given with what streams into it. */
export function blocks(...all) {
  return all.flatMap(([content_block, input], index) => [
    { type: "content_block_start", index, content_block },
    ...(input
      ? [
          {
            type: "content_block_delta",
            index,
            delta: { type: "input_json_delta", partial_json: json(input) },
          },
        ]
      : []),
    { type: "content_block_stop", index },
  ]);
}
