// Every feature of the reference server works with the extension as it does without.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withAndWithout } from "../support/compare.js";
import * as ui from "../support/extension-ui.js";
import { startProgram } from "../support/programs.js";
import { startSite } from "../support/site.js";

/** Runs in the page. Uses all that the server lists, and returns what came back. */
async function useEverything(url) {
  const seen = { notifications: new Set() };
  const capabilities = { sampling: {}, elicitation: { form: {}, url: {} }, roots: {} };
  const client = await connect(url, capabilities, (client) => {
    const answer = (schema, result) => client.setRequestHandler(schema, () => result);
    answer(types.CreateMessageRequestSchema, {
      role: "assistant",
      model: "scripted",
      content: { type: "text", text: "A sampled reply" },
    });
    answer(types.ElicitRequestSchema, {
      action: "accept",
      content: { name: "Test", interpretation: "programming" },
    });
    answer(types.ListRootsRequestSchema, { roots: [{ uri: "file:///project", name: "Project" }] });
    client.fallbackNotificationHandler = ({ method }) => seen.notifications.add(method);
  });
  await client.setLoggingLevel("debug");
  seen.instructions = client.getInstructions();
  seen.ping = await client.ping();

  seen.resources = await client.listResources();
  seen.templates = await client.listResourceTemplates();
  const uris = seen.resources.resources.map(({ uri }) => uri);
  const templated = seen.templates.resourceTemplates.map(({ uriTemplate }) =>
    uriTemplate.replace(/\{.*\}/, "1"),
  );
  for (const uri of [...uris, ...templated]) seen[uri] = await client.readResource({ uri });
  await client.subscribeResource({ uri: uris[0] });

  const samples = {
    city: "Chicago",
    department: "Engineering",
    name: "Alice",
    resourceType: "Text",
    resourceId: "1",
    message: "Hello",
    prompt: "Say hello",
    topic: "python",
    messageType: "success",
    location: "Chicago",
    a: 2,
    b: 3,
    url: "https://example.com/consent",
  };
  const pick = (names = []) => Object.fromEntries(names.map((name) => [name, samples[name]]));
  seen.prompts = await client.listPrompts();
  for (const { name, arguments: wanted } of seen.prompts.prompts) {
    const required = wanted?.filter((it) => it.required).map((it) => it.name);
    seen[name] = await client.getPrompt({ name, arguments: pick(required) });
  }
  seen.completion = await client.complete({
    ref: { type: "ref/prompt", name: "completable-prompt" },
    argument: { name: "department", value: "E" },
  });

  // The defaults would take ten seconds, and fetch a file from the internet.
  const optional = {
    "trigger-long-running-operation": { duration: 0.6, steps: 3 },
    "gzip-file-as-resource": { data: "data:text/plain,Hello", outputType: "resource" },
    "get-annotated-message": { includeImage: true },
  };
  seen.tools = await client.listTools();
  for (const { name, inputSchema, execution } of seen.tools.tools) {
    const call = { name, arguments: { ...pick(inputSchema.required), ...optional[name] } };
    if (execution?.taskSupport === "required") {
      const updates = await Array.fromAsync(client.experimental.tasks.callToolStream(call));
      seen[name] = updates.at(-1);
    } else {
      const progress = new Set();
      const onprogress = (update) =>
        update.progress < update.total && progress.add(update.progress);
      seen[name] = [await client.callTool(call, undefined, { onprogress }), [...progress]];
    }
  }
  await client.unsubscribeResource({ uri: uris[0] });
  await client.close();
  // This one races the opening of the stream that would carry it.
  seen.notifications.delete("notifications/tools/list_changed");
  seen.notifications = [...seen.notifications].sort();
  return JSON.stringify(
    seen,
    (key, value) => (key === "blob" && atob(value).startsWith("Resource") ? atob(value) : value),
    1,
  );
}

/** Blanks out clock times and generated ids. */
function steady(json) {
  return json
    .replace(/\d+:\d\d:\d\d/g, "TIME")
    .replace(/[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}/g, "ID");
}

withAndWithout("server-everything", (sessions) => {
  for (const [transport, path] of [
    ["streamableHttp", "/mcp"],
    ["sse", "/sse"],
  ]) {
    test(`gives the same answers over ${transport}, with no alarm`, async (context) => {
      const site = await startSite();
      const server = await startProgram(
        "@modelcontextprotocol/server-everything/dist/index.js",
        (PORT) => ({ args: [transport], env: { PORT } }),
      );
      context.after(site.close);
      context.after(server.close);

      const plain = await sessions.plain.open(`${site.origin}/sdk-1`);
      const guarded = await sessions.guarded.open(`${site.origin}/sdk-1`);
      const run = async (page) =>
        JSON.parse(steady(await page.evaluate(useEverything, server.origin + path)));
      const expected = await run(plain);
      assert.deepEqual(await run(guarded), expected);
      assert.doesNotMatch(JSON.stringify(expected), /"isError":true|"type":"error"/);
      assert.deepEqual(expected["trigger-long-running-operation"][1], [1, 2]);
      assert.match(JSON.stringify(expected["trigger-sampling-request"]), /A sampled reply/);
      context.diagnostic(
        `${expected.tools.tools.length} tools, ${expected.prompts.prompts.length} prompts, ${expected.notifications}`,
      );

      const popup = await ui.inPopup(sessions.guarded, guarded, ui.textOf);
      assert.match(popup, /Blocking/);
      assert.doesNotMatch(popup, /Found in this tab/);
    });
  }
});
