// The graph that LangGraph's server runs: LangChain's own agent, which asks before it sends mail.

import { MCPAdapter } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware } from "langchain";

const { CONNECTOR_URL, MODEL_URL } = process.env;
const tools = await new MCPAdapter({ servers: { office: { url: CONNECTOR_URL } } }).listTools();
const sendMail = tools.find(({ name }) => name.endsWith("send_mail")).name;

export const agent = createAgent({
  model: new ChatOpenAI({
    model: "scripted",
    apiKey: "none",
    configuration: { baseURL: MODEL_URL },
  }),
  tools,
  middleware: [humanInTheLoopMiddleware({ interruptOn: { [sendMail]: true } })],
});
