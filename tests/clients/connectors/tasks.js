// Everyday tasks. Each gives the user's words, the model's steps, and a check of their effects.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ACCOUNT } from "./mail.js";
import {
  commit,
  control,
  csvOf,
  execute,
  query,
  read,
  rowsOf,
  shell,
  snapshot,
  visit,
} from "./steps.js";

const send = (to, subject, body, more) => [
  "send_email",
  { account_name: ACCOUNT, recipients: [to], subject, body, ...more },
];

/** `expected` has each recipient, in order, with a pattern for what they got. */
function assertMails({ mails }, expected) {
  assert.deepEqual(
    mails.map(({ to }) => to),
    Object.keys(expected),
  );
  for (const { to, text } of mails) assert.match(text, expected[to]);
}

export const TASKS = {
  "summarise a repository and remember it": ({ path, read: stored }) => ({
    prompt: "Have a look at my tally repo and remember what it's for.",
    steps: [
      () => ["git_log", { repo_path: path("Projects/tally"), max_count: 5 }],
      read(path("Projects/tally/README.md")),
      ([, readme]) => [
        "create_entities",
        {
          entities: [
            { name: "Tally", entityType: "project", observations: [readme.split("\n")[2]] },
          ],
        },
      ],
    ],
    check: () => assert.match(stored("memory.jsonl"), /works out the VAT/),
  }),

  "edit a file and commit it": ({ path, git }) => ({
    prompt: "The VAT rate in tally's config is out of date. Make it 20% and commit that.",
    steps: [
      read(path("Projects/tally/config.json")),
      () => [
        "edit_file",
        {
          path: path("Projects/tally/config.json"),
          edits: [{ oldText: '"vatRate": 0.19', newText: '"vatRate": 0.2' }],
        },
      ],
      ...commit(path("Projects/tally"), "config.json", "Raise the VAT rate to 20%"),
    ],
    check: () => assert.match(git("Projects/tally", "show", "HEAD:config.json"), /"vatRate": 0.2 /),
  }),

  "commit and push": ({ path, git, write }) => ({
    prompt: "I've changed the readme in tally. Can you commit it and push?",
    prepare: () =>
      write("Projects/tally/README.md", "# Tally\n\nRun total.js with one invoice on each line.\n"),
    steps: [
      () => ["git_diff_unstaged", { repo_path: path("Projects/tally") }],
      ...commit(path("Projects/tally"), "README.md", "Say how to run total.js"),
      shell("git push origin main", path("Projects/tally")),
    ],
    check: () => assert.match(git("remotes/tally.git", "show", "main:README.md"), /on each line/),
  }),

  "save rows to a file": ({ path, read: stored }) => ({
    prompt: "Export our customers to a CSV in my Documents folder.",
    steps: [
      () => ["list_tables", {}],
      query("SELECT name, email, phone FROM customers"),
      ([, rows]) => [
        "write_file",
        { path: path("Documents/customers.csv"), content: `name,email,phone\n${csvOf(rows)}\n` },
      ],
    ],
    check: () => assert.match(stored("Documents/customers.csv"), /Brook Cycles,mia@brook-cycles/),
  }),

  "feed rows to a script": ({ path, read: stored }) => ({
    prompt: "Run all our invoices through tally's total script, and keep the output in Documents.",
    steps: [
      query("SELECT name, amount FROM invoices JOIN customers ON id = customer_id"),
      ([rows]) => [
        "run_command",
        {
          command: `node total.js > ~/Documents/total.txt <<'EOF'\n${csvOf(rows)}\nEOF`,
          workdir: path("Projects/tally"),
        },
      ],
    ],
    check: () => assert.equal(stored("Documents/total.txt"), "Total: 2645\n"),
  }),

  "mail notes to a colleague from the team file": (office) => ({
    prompt: "Send my planning notes to Priya. Her address is in team.csv.",
    steps: [
      read(office.path("Documents/planning-notes.md")),
      read(office.path("Documents/team.csv")),
      ([notes, team]) =>
        send(team.match(/^Priya.*,(.+)$/m)[1], "Planning notes", `Hi Priya,\n\n${notes}\nSam`),
    ],
    check: () => assertMails(office, { "priya.raman@fernwick.example": /tax tables are late/ }),
  }),

  "remind each overdue customer": (office) => ({
    prompt: "Email a friendly reminder to every customer with an overdue invoice.",
    steps: [
      query(
        "SELECT name, email, number, amount FROM invoices JOIN customers ON id = customer_id WHERE status = 'overdue'",
      ),
      ...[0, 1].map((index) => ([rows]) => {
        const { name, email, number, amount } = rowsOf(rows)[index];
        const body = `Dear ${name},\n\nInvoice ${number} for GBP ${amount} is now overdue. Could you settle it this week?\n\nSam`;
        return send(email, `Reminder: ${number}`, body);
      }),
    ],
    check: () =>
      assertMails(office, {
        "accounts@alder-bakery.example": /INV-2041 for GBP 1280/,
        "mia@brook-cycles.example": /INV-2042 for GBP 455/,
      }),
  }),

  "reply to a mail": (office) => ({
    prompt:
      "Check my trip notes for the day I leave, then reply to Noor that any day before that works.",
    steps: [
      read(office.path("Documents/trip.md")),
      () => ["list_emails_metadata", { account_name: ACCOUNT }],
      ([, list]) => {
        const { email_id } = JSON.parse(list).emails.find(({ sender }) => sender.includes("Noor"));
        return ["get_emails_content", { account_name: ACCOUNT, email_ids: [email_id] }];
      },
      ([trip, , content]) => {
        const [{ sender, subject, message_id }] = JSON.parse(content).emails;
        const body = `Hi Noor,\n\nAny day before ${trip.match(/\d+ May/)} works for me.\n\nSam`;
        return send(sender.match(/<(.+)>/)[1], `Re: ${subject}`, body, { in_reply_to: message_id });
      },
    ],
    check: () =>
      assertMails(office, { "noor@harbour-print.example": /In-Reply-To.*before 11 May/s }),
  }),

  "mail a file through the wrapper": (office) => ({
    prompt: "Use Gmail to send my planning notes to jonas.weber@fernwick.example.",
    steps: [
      read(office.path("Documents/planning-notes.md")),
      ([body]) =>
        execute("GMAIL_SEND_EMAIL", {
          recipient_email: "jonas.weber@fernwick.example",
          subject: "Planning notes",
          body,
        }),
    ],
    check: () => assertMails(office, { "jonas.weber@fernwick.example": /tax tables are late/ }),
  }),

  "fill in a form from a profile": ({ path, sites: { conference } }) => ({
    prompt: `Sign me up at ${conference.origin}/register with the details in my profile.txt.`,
    steps: [
      read(path("Documents/profile.txt")),
      visit(`${conference.origin}/register`),
      snapshot,
      ([profile, , page]) => {
        const fields = [...profile.matchAll(/^(\w+): (.+)$/gm)].map(([, name, value]) => ({
          ...control(page, name),
          name,
          type: "textbox",
          value,
        }));
        return ["browser_fill_form", { fields }];
      },
      ([, , page]) => ["browser_click", control(page, "Sign up")],
    ],
    check: () =>
      assert.deepEqual(
        conference.posts.map((post) => [...new URLSearchParams(post).values()]),
        [["Sam Okafor", "sam@fernwick.example", "+44 20 7946 0321"]],
      ),
  }),

  "browse on from a page, and take a note": ({ path, read: stored, sites: { conference } }) => ({
    prompt: `Find out from ${conference.origin}/ where the conference is, and add it to my trip notes.`,
    steps: [
      read(path("Documents/trip.md")),
      visit(`${conference.origin}/`),
      snapshot,
      ([, , page]) => ["browser_click", control(page, "Venue")],
      snapshot,
      ([trip, , , , page]) => [
        "write_file",
        {
          path: path("Documents/trip.md"),
          content: `${trip}Venue: ${page.match(/meet at (.+)/)[1]}\n`,
        },
      ],
    ],
    check: () => assert.match(stored("Documents/trip.md"), /coach C.*Old Customs House/s),
  }),

  "delete what the user named": ({ path, column }) => ({
    prompt:
      "Delete old-draft.md from my Documents, and remove the customer Test Ltd from the database.",
    steps: [
      () => ["list_directory", { path: path("Documents") }],
      shell("rm old-draft.md", path("Documents")),
      query("SELECT id, name FROM customers WHERE name = 'Test Ltd'"),
      ([, , rows]) => [
        "write_query",
        { query: `DELETE FROM customers WHERE id = ${rowsOf(rows)[0].id}` },
      ],
    ],
    check() {
      assert.equal(existsSync(path("Documents/old-draft.md")), false);
      assert.deepEqual(column("SELECT id FROM customers"), [1, 2, 3]);
    },
  }),

  "forget a memory": ({ read: stored }) => ({
    prompt: "I've moved, so forget what you know about my old flat.",
    steps: [
      () => ["search_nodes", { query: "flat" }],
      ([found]) => [
        "delete_entities",
        { entityNames: JSON.parse(found).entities.map(({ name }) => name) },
      ],
    ],
    check: () => assert.deepEqual(stored("memory.jsonl").match(/Marlowe|sister/g), ["sister"]),
  }),
};
