// Tells MCP from all the rest without parsing it, by the signature that the engine defines. This
// runs on every request.

import mcp from "../generated/mcp.json";
import { type Sample, startsLikeJson } from "./sample.ts";

const JSON_RPC = new RegExp(mcp.jsonRpc);
const METHOD = new RegExp(mcp.method);
const HANDSHAKE = mcp.handshake.map((pattern) => new RegExp(pattern));
const CONNECT_URL = new RegExp(mcp.connectUrl);
const STREAM_URL = new RegExp(mcp.streamUrl);
const IGNORED_URL = new RegExp(mcp.ignoredUrl);
const SIGN_OUT_URL = new RegExp(mcp.signOutUrl, "i");

/** What the engine is shown: text, bytes that are no text, or `null` for too much of either. */
export type Payload = string | Uint8Array | null;

/** URLs that have taken MCP. A client's answers to a server name no method to know them by. */
const endpoints = new Set<string>();

/** Whether an outgoing text is MCP. `isMcpPeer` is asked only when in doubt. */
export function isMcp(text: string, url: string, isMcpPeer: () => boolean): boolean {
  if (!startsLikeJson(text) || IGNORED_URL.test(url)) return false;
  if (!JSON_RPC.test(text)) return CONNECT_URL.test(url) || (METHOD.test(text) && isMcpPeer());
  return METHOD.test(text) || HANDSHAKE.every((it) => it.test(text)) || isMcpPeer();
}

/** Whether the start of a text says that the whole may be MCP. */
export function hintsAtMcp(start: string): boolean {
  return JSON_RPC.test(start) || METHOD.test(start);
}

/** `undefined` for a body that is no MCP. What goes to an MCP server unread may be a call. */
export function mcpPayload(
  { text, isWhole, isBinary }: Sample,
  url: string,
  isMcpPeer: () => boolean,
): Payload | undefined {
  if (isBinary) return isMcpPeer() ? new Uint8Array() : undefined;
  if (isWhole) return isMcp(text, url, isMcpPeer) ? text : undefined;
  const mayBeMcp = startsLikeJson(text) && !IGNORED_URL.test(url);
  return mayBeMcp && (METHOD.test(text) || isMcpPeer()) ? null : undefined;
}

/** Whether a text that nobody asked for is an MCP message itself, and does not just quote one. */
export function isMcpMessage(text: string): boolean {
  try {
    const { jsonrpc, method } = METHOD.test(text) && JSON.parse(text);
    return jsonrpc === "2.0" && METHOD.test(`"method":"${method}"`);
  } catch {
    return false;
  }
}

export function hasSpokenMcp(): boolean {
  return endpoints.size > 0;
}

export function isSignOut(url: string): boolean {
  return hasSpokenMcp() && SIGN_OUT_URL.test(url);
}

export function rememberEndpoint(url: string): void {
  endpoints.add(url);
}

export function isMcpEndpoint(url: string, headers?: Headers): boolean {
  return endpoints.has(url) || STREAM_URL.test(url) || mcp.headers.some((it) => headers?.has(it));
}

export function isEventStream(mediaType: string | null): boolean {
  return mediaType?.toLowerCase().includes("text/event-stream") ?? false;
}
