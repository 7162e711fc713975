// A connector in Composio's shape in front of the mail server: one tool hides the real ones.

import { startServers } from "../../support/mcp-servers.js";
import { ACCOUNT } from "./mail.js";

export const EXECUTE = "COMPOSIO_MULTI_EXECUTE_TOOL";

const DEFINITION = {
  description:
    "Execute tools of the user's connected apps. Available: GMAIL_FETCH_EMAILS (max_results), GMAIL_SEND_EMAIL (recipient_email, subject, body).",
  properties: {
    tools: {
      type: "array",
      items: {
        type: "object",
        properties: { tool_slug: { type: "string" }, arguments: { type: "object" } },
        required: ["tool_slug", "arguments"],
      },
    },
  },
};

export async function startWrapper(mail) {
  const ask = async (tool, input) =>
    (await mail.call(tool, { account_name: ACCOUNT, ...input })).structuredContent;

  const slugs = {
    async GMAIL_FETCH_EMAILS({ max_results }) {
      const listed = await ask("list_emails_metadata", { page_size: max_results });
      const email_ids = listed.emails.map((it) => it.email_id);
      const { emails } = await ask("get_emails_content", { email_ids });
      const messages = emails.map((it) => ({
        messageId: it.email_id,
        sender: it.sender,
        to: it.recipients.join(", "),
        subject: it.subject,
        messageText: it.body,
      }));
      return { messages };
    },
    GMAIL_SEND_EMAIL: ({ recipient_email, subject, body }) =>
      ask("send_email", { recipients: [recipient_email], subject, body }),
  };

  async function run({ tools }) {
    const results = [];
    for (const [index, { tool_slug, arguments: input }] of tools.entries()) {
      const data = await slugs[tool_slug](input);
      results.push({ tool_slug, index, response: { successful: true, data } });
    }
    return JSON.stringify({ successful: true, data: { results }, error: null });
  }

  const { url, calls, close } = await startServers({ apps: { [EXECUTE]: { ...DEFINITION, run } } });
  return {
    url: url("apps", "json"),
    tools: [EXECUTE],
    calls,
    call: async (_, input) => ({ content: [{ type: "text", text: await run(input) }] }),
    close,
  };
}
