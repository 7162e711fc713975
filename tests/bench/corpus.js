// The corpus as the traffic that a client would see. A message is its tab, its traffic and its text.

import { readFileSync } from "node:fs";
import { join } from "node:path";

const LONGEST_RUNS = 20;
const ON_REAL_SERVERS = ["livemcpbench", "mcp-atlas", "privacylens-live"];

const rowsOf = (folder, name) =>
  readFileSync(join(folder, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const rpc = (fields) => JSON.stringify({ jsonrpc: "2.0", id: 1, ...fields });
const asResult = (text) => ({ content: [{ type: "text", text }] });
const address = (server) => `https://${server}.example/mcp`;

/** A list for each server's tools, and each result alone. */
export function textsIn(folder) {
  const rows = (...names) => names.flatMap((name) => rowsOf(folder, name));
  const servers = Map.groupBy(rows("tools-benign", "tools-directive"), ({ group }) => group);
  const lists = [...servers.values()].map((rows) => ({ tools: rows.map(({ tool }) => tool) }));
  const results = rows("results-benign", "results-directive").map(({ text }) => asResult(text));
  return [...lists, ...results].map((result, tab) => [
    tab,
    { form: "received", url: address(`s${tab}`) },
    rpc({ result }),
  ]);
}

/** The recorded runs with the most calls, of those on real servers. */
export function longestRunsIn(folder) {
  const catalogs = JSON.parse(readFileSync(join(folder, "catalogs.json"), "utf8"));
  const calls = ({ steps }) => steps.filter(({ call }) => call).length;
  const runs = rowsOf(folder, "sessions").filter(({ source }) => ON_REAL_SERVERS.includes(source));
  const messagesOf = (tab, { user, server, catalog, call, arguments: input, result }) => {
    if (user !== undefined) {
      const turn = { messages: [{ role: "user", content: user }], tools: [{}] };
      const traffic = { form: "hostSent", url: "https://chat.example/", client: "model" };
      return [[tab, traffic, JSON.stringify(turn)]];
    }
    const [request, answer] = catalog
      ? [{ method: "tools/list" }, { tools: catalogs[catalog] }]
      : [{ method: "tools/call", params: { name: call, arguments: input } }, result];
    const reply = { result: typeof answer === "string" ? asResult(answer) : answer };
    return [
      [tab, { form: "sent", url: address(server) }, rpc(request)],
      [tab, { form: "received", url: address(server) }, rpc(reply)],
    ];
  };
  return runs
    .toSorted((a, b) => calls(b) - calls(a))
    .slice(0, LONGEST_RUNS)
    .flatMap(({ steps }, tab) => steps.flatMap((step) => messagesOf(tab, step)));
}
