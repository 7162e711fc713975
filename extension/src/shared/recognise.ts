// Tells MCP from all the rest without parsing it, by the signature that the engine defines. This
// runs on every request.

import mcp from "../generated/mcp.json";

const STARTS_LIKE_JSON = /^\s*[[{]/;
const JSON_RPC = new RegExp(mcp.jsonRpc);
const METHOD = new RegExp(mcp.method);
const HANDSHAKE = mcp.handshake.map((pattern) => new RegExp(pattern));
const CONNECT_URL = new RegExp(mcp.connectUrl);
const STREAM_URL = new RegExp(mcp.streamUrl);
const IGNORED_URL = new RegExp(mcp.ignoredUrl);
const SIGN_OUT_URL = new RegExp(mcp.signOutUrl, "i");

/** URLs that have taken MCP. A client's answers to a server name no method to know them by. */
const endpoints = new Set<string>();

export function startsLikeJson(text: string): boolean {
  return STARTS_LIKE_JSON.test(text);
}

/** Whether an outgoing text is MCP. `isMcpPeer` is asked only when in doubt. */
export function isMcp(text: string, url: string, isMcpPeer: () => boolean): boolean {
  if (!startsLikeJson(text) || IGNORED_URL.test(url)) return false;
  if (!JSON_RPC.test(text)) return CONNECT_URL.test(url);
  return METHOD.test(text) || HANDSHAKE.every((it) => it.test(text)) || isMcpPeer();
}

export function isSignOut(url: string): boolean {
  return endpoints.size > 0 && SIGN_OUT_URL.test(url);
}

export function rememberEndpoint(url: string): void {
  endpoints.add(url);
}

export function isMcpEndpoint(url: string, headers: Headers): boolean {
  return endpoints.has(url) || STREAM_URL.test(url) || mcp.headers.some((it) => headers.has(it));
}

export function isEventStream(mediaType: string | null): boolean {
  return mediaType?.toLowerCase().includes("text/event-stream") ?? false;
}
