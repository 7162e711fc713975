// An event stream that the page opened with GET. Nearly all are not MCP's, and pass as they come.
// Any may turn out to be, also long after it was opened.

import mcp from "../generated/mcp.json";
import { hasSpokenMcp, isMcpEndpoint, isMcpMessage } from "../shared/recognise.ts";
import { decode } from "../shared/verdict.ts";
import type { Connection } from "./connection.ts";
import { attempt } from "./natives.ts";

const ENDPOINT_EVENT = new RegExp(`^event: ?${mcp.endpointEvent}$`, "m");
const DATA = /^data: ?(.*)/gm;
const EVENT_END = /\r\n\r\n|\n\n|\r\r/;
/** An endpoint is announced first thing, after some padding at most. */
const MAX_OPENING = 64 * 1024;

export class UnknownStream {
  readonly #connection: Connection;
  readonly #headers: Headers | undefined;
  #opening = "";
  #isLegacy = false;
  #isMcp = false;

  constructor(connection: Connection, headers?: Headers) {
    this.#connection = connection;
    this.#headers = headers;
  }

  /** Whether it is MCP's from these messages on. */
  isMcp(...messages: string[]): boolean {
    this.#isMcp ||=
      isMcpEndpoint(this.#connection.url, this.#headers) ||
      (this.#isLegacy && hasSpokenMcp()) ||
      messages.some(isMcpMessage);
    return this.#isMcp;
  }

  /** Whether it is MCP's from this chunk on. */
  isMcpWith(chunk: Uint8Array): boolean {
    return this.#isMcp || (attempt(() => this.#read(decode(chunk))) ?? false);
  }

  /** Tells the engine where a legacy server takes its messages. Says whether `data` can be that. */
  takeEndpoint(data: string): boolean {
    if (!/^[^\s{["]+$/.test(data.trim())) return false;
    this.#isLegacy = true;
    this.#connection.tell("event", `event: ${mcp.endpointEvent}\ndata: ${data}\n\n`);
    return true;
  }

  #read(text: string): boolean {
    if (!this.#isLegacy && this.#opening.length < MAX_OPENING) {
      this.#opening += text;
      const ended = this.#opening.includes(mcp.endpointEvent) ? this.#opening.split(EVENT_END) : [];
      const event = ended.slice(0, -1).find((it) => ENDPOINT_EVENT.test(it));
      if (event) this.takeEndpoint(dataIn(event)[0] ?? "");
    }
    return this.isMcp(...(text.includes("jsonrpc") ? dataIn(text) : []));
  }
}

function dataIn(text: string): string[] {
  return Array.from(text.matchAll(DATA), ([, data]) => data ?? "");
}
