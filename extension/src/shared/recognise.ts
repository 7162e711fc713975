// Tells agent traffic from all the rest without parsing it. This runs on every request.

/** JSON-RPC also carries wallets and language servers, so the method must be one of MCP's. */
const MCP_METHOD =
  /"method"\s*:\s*"(?:(?:tools|resources|prompts|completion|subscriptions|notifications)\\?\/|server\\?\/discover")/;
const INITIALIZE = /"method"\s*:\s*"initialize"/;
const STARTS_LIKE_JSON = /^\s*[[{]/;
const MCP_HEADERS = ["mcp-protocol-version", "mcp-session-id", "mcp-method"];

/** MCP Inspector 2 has its backend carry MCP, and posts copies of it to a log. */
const INSPECTOR = { connect: "/api/mcp/connect", events: "/api/mcp/events?", log: "/api/log" };
const SIGN_OUT = /\/(?:(?:log|sign)[-_]?(?:out|off)|revoke)\b/i;

/** URLs that have taken MCP. A client's answers to a server name no method to know them by. */
const endpoints = new Set<string>();

export function startsLikeJson(text: string): boolean {
  return STARTS_LIKE_JSON.test(text);
}

/** Whether an outgoing text is MCP. `isMcpPeer` is asked only when in doubt. */
export function isMcp(text: string, url: string, isMcpPeer: () => boolean): boolean {
  if (!startsLikeJson(text) || url.endsWith(INSPECTOR.log)) return false;
  if (!text.includes('"jsonrpc"')) return url.endsWith(INSPECTOR.connect);
  const opens = INITIALIZE.test(text) && text.includes('"protocolVersion"');
  return (
    opens || MCP_METHOD.test(text.includes("\\u00") ? unescapeAscii(text) : text) || isMcpPeer()
  );
}

function unescapeAscii(text: string): string {
  return text.replace(/\\u00([2-7][\da-f])/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

export function isSignOut(url: string): boolean {
  return endpoints.size > 0 && SIGN_OUT.test(url);
}

export function rememberEndpoint(url: string): void {
  endpoints.add(url);
}

export function isMcpEndpoint(url: string, headers: Headers): boolean {
  return (
    endpoints.has(url) ||
    url.includes(INSPECTOR.events) ||
    MCP_HEADERS.some((name) => headers.has(name))
  );
}

export function isEventStream(mediaType: string | null): boolean {
  return mediaType?.toLowerCase().includes("text/event-stream") ?? false;
}
