// A page on the official SDK, in which people take turns to sign in and read.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

async function connect(token, url) {
  const client = new Client(
    { name: "test-page", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

/** The text that the client got, or the message of its error. */
const textOf = (answer) =>
  answer.then(
    ({ contents, content }) => (contents ?? content)[0].text,
    ({ message }) => message,
  );

window.readAs = async (token, url, uri) =>
  textOf((await connect(token, url)).readResource({ uri }));
window.callAs = async (token, url, name) => textOf((await connect(token, url)).callTool({ name }));

const query = new URLSearchParams(location.search);
for (const [account, token] of query.getAll("token").entries()) {
  const button = document.body.appendChild(document.createElement("button"));
  button.textContent = `Read my tasks as account ${"AB"[account]}`;
  button.addEventListener("click", async () => {
    const line = document.body.appendChild(document.createElement("p"));
    line.textContent = `${"AB"[account]} got: ${await window.readAs(token, query.get("server"), query.get("uri"))}`;
  });
}
