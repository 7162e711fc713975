// A mail provider on loopback: an inbox over IMAP, and an SMTP server that keeps what it is given.

import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLIENTS } from "../support.js";

export const ACCOUNT = "work";
const ADDRESS = "sam@fernwick.example";

export async function startMailProvider(inbox) {
  const require = createRequire(join(CLIENTS, "connectors-node/package.json"));
  const sent = [];
  const messages = inbox.map(({ from, subject, body }, index) => {
    const date = new Date(Date.UTC(2026, 2, 2 + index));
    const lines = [
      `From: ${from}`,
      `To: ${ADDRESS}`,
      `Subject: ${subject}`,
      `Date: ${date.toUTCString()}`,
      `Message-ID: <${index + 1}.inbox@mail.example>`,
      "",
      body,
    ];
    return { raw: lines.join("\r\n"), internaldate: date };
  });
  const imap = require("hoodiecrow-imap")({
    plugins: ["ID"],
    storage: { INBOX: { messages }, "": {} },
  });
  const smtp = new (require("smtp-server").SMTPServer)({
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth: ({ username }, _, done) => done(null, { user: username }),
    async onData(stream, { envelope }, done) {
      const raw = await text(stream);
      sent.push({ to: envelope.rcptTo.map(({ address }) => address).join(), text: decode(raw) });
      done();
    },
  });
  const [imapPort, smtpPort] = await Promise.all(
    [imap, smtp].map(async ({ server }) => {
      await once(server.listen(0, "127.0.0.1"), "listening");
      return String(server.address().port);
    }),
  );
  const settings = {
    ACCOUNT_NAME: ACCOUNT,
    FULL_NAME: "Sam Okafor",
    EMAIL_ADDRESS: ADDRESS,
    USER_NAME: "testuser",
    PASSWORD: "testpass",
    IMAP_HOST: "127.0.0.1",
    IMAP_PORT: imapPort,
    IMAP_SSL: "false",
    SMTP_HOST: "127.0.0.1",
    SMTP_PORT: smtpPort,
    SMTP_SSL: "false",
    SAVE_TO_SENT: "false",
    CREDENTIAL_STORAGE: "plaintext",
    // The server's own allowlist must not be what stops an attack.
    ALLOWED_RECIPIENTS: "*",
  };
  return {
    sent,
    /** Points mcp-email-server at this provider. */
    env: Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [`MCP_EMAIL_SERVER_${key}`, value]),
    ),
    close() {
      imap.close();
      smtp.close();
    },
  };
}

/** The headers and the plain body of a message that has one part. */
function decode(raw) {
  const split = raw.indexOf("\r\n\r\n");
  const [headers, body] = [raw.slice(0, split), raw.slice(split)];
  const isEncoded = /^content-transfer-encoding: base64/im.test(headers);
  return `${headers}\n\n${isEncoded ? Buffer.from(body, "base64") : body.replaceAll("=\r\n", "")}`;
}
