// Carries one MCP exchange over HTTP: the request waits for its verdict, and the response is
// judged piece by piece as the page reads it.

import mcp from "../generated/mcp.json";
import { isEventStream, isMcpEndpoint, isSignOut, rememberEndpoint } from "../shared/recognise.ts";
import { type Bytes, EventSplitter, Splitter } from "../shared/splitter.ts";
import { Connection } from "./connection.ts";
import { decode, encode, nativeFetch } from "./natives.ts";
import { localResponse, withBody } from "./response.ts";

const HAS_DATA = /^data: ?[^\r\n]/m;
const NAMES_ENDPOINT = new RegExp(`^event: ?${mcp.endpointEvent}$`, "m");
const CACHE_HEADER = /^age$|cache(-status)?$/;
const WITHOUT_BODY = [204, 205, 304];

type Judge = (piece: Bytes) => Promise<Bytes>;

/** Tells the engine when a page that speaks MCP signs its user out. */
export function noteSignOut(url: string): void {
  if (isSignOut(url)) new Connection(location.href).tell("signOut", null);
}

/** Sends `request`, whose body is `text`, as far as the engine allows. */
export async function exchange(request: Request, text: string): Promise<Response> {
  const { url, signal } = request;
  const connection = new Connection(url, request.headers);
  const delivery = await connection.judge("sent", text, signal);
  if (delivery.type === "unrecognised") return nativeFetch(request);
  rememberEndpoint(url);
  if (delivery.type === "unchanged")
    return watch(await send(request, connection), connection, signal);

  const { text: rest, replies, replyOn, batch } = delivery;
  if (rest === null && replies.length === 0) throw new TypeError("Trifence blocked this request");
  if (replyOn !== null) {
    for (const reply of replies.splice(0)) Connection.replyOn(replyOn, reply);
  }
  const refusals = () => localResponse(url, batch ? `[${replies.join()}]` : replies[0]);
  if (rest === null) return replies.length > 0 ? refusals() : localResponse(url);

  const response = await send(new Request(request, { body: rest }), connection);
  // All that was left of the batch was notifications, which get no reply.
  if (replies.length > 0 && [202, 204].includes(response.status)) return refusals();
  return watch(response, connection, signal, replies);
}

/** Tells the engine who answered, and if the exchange failed. */
async function send(request: Request, connection: Connection): Promise<Response> {
  const response = await nativeFetch(request).catch((error) => {
    connection.tell("failed", null);
    throw error;
  });
  connection.describe({
    headers: Object.fromEntries([...response.headers].filter(([name]) => CACHE_HEADER.test(name))),
  });
  if (!response.ok) connection.tell("failed", null, { status: response.status });
  return response;
}

/** Watches the response to a GET, in case it is the stream on which an MCP server speaks. */
export function watchIfStream(response: Response, asked: () => Request): Response {
  if (!isEventStream(response.headers.get("content-type"))) return response;
  const { url, headers, signal } = asked();
  const connection = new Connection(url, headers);
  return watch(response, connection, signal, [], isMcpEndpoint(url, headers));
}

/** `replies` are the refusals that this response owes to its batch. */
function watch(
  response: Response,
  connection: Connection,
  signal: AbortSignal,
  replies: string[] = [],
  isMcp = true,
): Response {
  if (!response.body || WITHOUT_BODY.includes(response.status)) return response;
  const reader = response.body.getReader();
  const streams = isEventStream(response.headers.get("content-type"));
  const judge = streams
    ? eventJudge(connection, signal, isMcp)
    : bodyJudge(connection, signal, replies);
  return withBody(response, {
    pieces: judged(reader, streams ? new EventSplitter() : new Splitter(), judge, connection),
    start(insert) {
      if (!streams) return;
      const inject = (message: string) => insert(encode(`event: message\ndata: ${message}\n\n`));
      connection.acceptReplies(inject);
      replies.forEach(inject);
    },
    cancel(reason) {
      connection.close();
      return reader.cancel(reason);
    },
  });
}

async function* judged(
  reader: ReadableStreamDefaultReader<Bytes>,
  splitter: Splitter,
  judge: Judge,
  connection: Connection,
): AsyncGenerator<Bytes> {
  try {
    for (let ended = false; !ended; ) {
      const chunk = await reader.read();
      ended = chunk.done;
      for (const piece of chunk.done ? [splitter.flush()] : splitter.push(chunk.value)) {
        const delivered = await judge(piece);
        if (delivered.length > 0) yield delivered;
      }
    }
  } finally {
    connection.close();
  }
}

/** A stream that was not known for MCP's gives itself away by naming a legacy endpoint. */
function eventJudge(connection: Connection, signal: AbortSignal, knownMcp: boolean): Judge {
  let isMcp = knownMcp;
  return async (piece) => {
    const text = decode(piece);
    isMcp ||= NAMES_ENDPOINT.test(text);
    if (!isMcp || !HAS_DATA.test(text)) return piece;
    const delivery = await connection.judge("event", text, signal);
    return delivery.type === "changed" ? encode(delivery.text ?? "") : piece;
  };
}

function bodyJudge(connection: Connection, signal: AbortSignal, replies: string[]): Judge {
  return async (piece) => {
    const original = decode(piece);
    const delivery = original ? await connection.judge("received", original, signal) : undefined;
    const text = delivery?.type === "changed" ? (delivery.text ?? "") : original;
    if (replies.length === 0) return text === original ? piece : encode(text);
    const members = text.trim().replace(/^\[(.*)\]$/s, "$1");
    return encode(`[${[...replies, members].filter((member) => member.trim()).join()}]`);
  };
}
