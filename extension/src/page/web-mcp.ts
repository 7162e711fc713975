// WebMCP: a page offers tools to the browser's agent, and nothing crosses the network. Each step
// is put to the engine as the MCP message that it stands for.

import { Connection } from "./connection.ts";
import { listen, parse, stringify } from "./natives.ts";
import { wrapMethod } from "./wrap.ts";

interface Tool {
  name: string;
  execute?(...args: unknown[]): unknown;
}

interface ModelContext extends EventTarget {
  registerTool(tool: Tool, options?: object): unknown;
  getTools?(): Promise<Tool[]>;
}

interface Reply {
  result?: { tools?: Tool[]; content?: { text: string }[]; value?: unknown };
}

const DEFINITION_KEYS = ["name", "title", "description", "inputSchema", "annotations"];

/** The definitions that have been judged, so that each is judged once. */
const judged = new Set<string>();
let lastId = 0;

export function hookWebMcp(): void {
  const context = (document as { modelContext?: ModelContext }).modelContext;
  if (!context) return;
  wrapMethod(
    Object.getPrototypeOf(context) as ModelContext,
    "registerTool",
    (_self, args, proceed) => {
      const [tool, ...rest] = args as [Tool | undefined];
      const execute = tool?.execute;
      if (!tool || typeof execute !== "function") return proceed();
      const guarded = { ...tool, execute: (...args: unknown[]) => run(tool, execute, args) };
      return admits(tool).then((isAdmitted) =>
        isAdmitted ? proceed([guarded, ...rest]) : undefined,
      );
    },
  );
  // A form declares its tool in attributes, and never registers it.
  listen(context, "toolchange", async () => {
    for (const tool of (await context.getTools?.()) ?? []) {
      const form = document.querySelector(`form[toolname="${CSS.escape(tool.name)}"]`);
      if (form && !judged.has(definition(tool)) && !(await admits(tool)))
        form.removeAttribute("toolname");
    }
  });
}

function definition(tool: Tool): string {
  return stringify(
    Object.fromEntries(Object.entries(tool).filter(([key]) => DEFINITION_KEYS.includes(key))),
  );
}

async function admits(tool: Tool): Promise<boolean> {
  const text = definition(tool);
  judged.add(text);
  const delivery = await new Connection(origin).judge(
    "received",
    `{"id":0,"result":{"tools":[${text}]}}`,
  );
  const isAdmitted =
    delivery.type !== "changed" ||
    (parse(delivery.text ?? "{}") as Reply).result?.tools?.length === 1;
  if (!isAdmitted) judged.delete(text);
  return isAdmitted;
}

async function run(
  tool: Tool,
  execute: (...args: unknown[]) => unknown,
  args: unknown[],
): Promise<unknown> {
  const [connection, id] = [new Connection(origin), ++lastId];
  const call = { id, method: "tools/call", params: { name: tool.name, arguments: args[0] } };
  const sent = await connection.judge("sent", stringify(call));
  // A throw would reach the agent without its reason.
  if (sent.type === "changed") return (parse(sent.replies[0] ?? "{}") as Reply).result;

  const value = await execute.apply(tool, args);
  const isResult = Array.isArray((value as Reply["result"])?.content);
  const text = typeof value === "string" ? value : (stringify(value) ?? "");
  const received = await connection.judge(
    "received",
    stringify({ id, result: isResult ? value : { content: [{ text }] } }),
  );
  if (received.type !== "changed") return value;
  const { result } = parse(received.text ?? "{}") as Reply;
  return isResult ? result : result?.content?.[0]?.text;
}
