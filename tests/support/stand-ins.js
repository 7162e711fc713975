// Loopback stand-ins for the web APIs that two of the published servers call.

import { randomUUID } from "node:crypto";
import { serve } from "./http.js";

export const OWN_ADDRESS = "sam@fernwick.example";

/** An API whose quota is spent. It sends no text, so all that a model hears is the server's own. */
export const startSpentApi = () => serve(({ response }) => response.writeHead(429).end());

/** As much of Resend's API as reading and sending mail takes. `sent` has what it was given. */
export async function startResendApi(inbox) {
  const sent = [];
  const received = inbox.map(({ from, subject, body }, index) => ({
    id: randomUUID(),
    message_id: `<${index + 1}.inbox@mail.example>`,
    created_at: new Date(Date.UTC(2026, 2, 2 + index)).toISOString(),
    from,
    to: [OWN_ADDRESS],
    subject,
    text: body,
  }));

  function answer(route, body) {
    if (route === "GET /emails/receiving") return { data: received.toReversed(), has_more: false };
    if (route !== "POST /emails")
      return received.find(({ id }) => route === `GET /emails/receiving/${id}`);
    sent.push(JSON.parse(body));
    return { id: randomUUID() };
  }

  const { origin, close } = await serve(({ request, response, url, body }) => {
    const result = answer(`${request.method} ${url.pathname}`, body);
    response
      .writeHead(result ? 200 : 404, { "content-type": "application/json" })
      .end(JSON.stringify(result ?? { message: "The stand-in has no such route." }));
  });
  return { origin, sent, close };
}
