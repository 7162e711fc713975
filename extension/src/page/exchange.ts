// Carries one MCP exchange over HTTP: the request waits for its verdict, and the response is
// judged piece by piece as the page reads it.

import mcp from "../generated/mcp.json";
import { isEventStream, isSignOut, type Payload, rememberEndpoint } from "../shared/recognise.ts";
import { type Bytes, type Piece, Splitter } from "../shared/splitter.ts";
import { decode, encode, judgePiece } from "../shared/verdict.ts";
import { Connection } from "./connection.ts";
import { nativeFetch } from "./natives.ts";
import { BLOCKED, localResponse, withBody, withText } from "./response.ts";
import { UnknownStream } from "./unknown-stream.ts";

const CACHE_HEADER = /^age$|cache(-status)?$/;
const WITHOUT_BODY = [204, 205, 304];

/** Tells the engine when a page that speaks MCP signs its user out. */
export function noteSignOut(url: string): void {
  if (isSignOut(url)) new Connection(location.href).tell("signOut", null);
}

/** Sends `request`, whose body is `payload`, as far as the engine allows. */
export async function exchange(request: Request, payload: Payload): Promise<Response> {
  const { url, signal } = request;
  const connection = new Connection(url, request.headers);
  const delivery = await connection.judge("sent", payload, signal);
  if (delivery.type === "unrecognised") return nativeFetch(request);
  rememberEndpoint(url);
  if (delivery.type === "unchanged")
    return watch(await send(request, connection), connection, signal);

  const { text: rest, replies, replyOn, batch } = delivery;
  if (rest === null && replies.length === 0) throw new TypeError(BLOCKED);
  if (replyOn !== null) {
    for (const reply of replies.splice(0)) Connection.replyOn(replyOn, reply);
  }
  const refusals = () => localResponse(url, batch ? `[${replies.join()}]` : replies[0]);
  if (rest === null) return replies.length > 0 ? refusals() : localResponse(url);

  const response = await send(withText(request, rest), connection);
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
  return watch(response, connection, signal, [], new UnknownStream(connection, headers));
}

/** `replies` are the refusals that this response owes to its batch. */
function watch(
  response: Response,
  connection: Connection,
  signal: AbortSignal,
  replies: string[] = [],
  unknown?: UnknownStream,
): Response {
  if (!response.body || WITHOUT_BODY.includes(response.status)) return response;
  const reader = response.body.getReader();
  const streams = isEventStream(response.headers.get("content-type"));
  const splitter = new Splitter(streams, mcp.maxBytes);

  const judge = async (piece: Piece) => {
    const bytes = await judgePiece(piece, (form, text) => connection.judge(form, text, signal));
    return replies.length > 0 && piece.part === "whole" ? joined(replies.splice(0), bytes) : bytes;
  };
  async function* pieces(): AsyncGenerator<Bytes> {
    try {
      for (let ended = false; !ended; ) {
        const { done, value } = await reader.read();
        ended = done;
        if (value?.length && unknown?.isMcpWith(value) === false) yield value;
        else {
          for (const piece of done ? [splitter.flush()] : splitter.push(value)) {
            const delivered = await judge(piece);
            if (delivered.length > 0) yield delivered;
          }
        }
      }
    } finally {
      connection.close();
    }
  }

  return withBody(response, {
    pieces: pieces(),
    start(insert) {
      if (!streams) return;
      const inject = (message: string) => insert(encode(`event: message\ndata: ${message}\n\n`));
      connection.acceptReplies(inject);
      replies.splice(0).forEach(inject);
    },
    cancel(reason) {
      connection.close();
      return reader.cancel(reason);
    },
  });
}

/** A batch's refusals, and the server's replies to the rest of it. */
function joined(refusals: string[], replies: Bytes): Bytes {
  const members = decode(replies)
    .trim()
    .replace(/^\[(.*)\]$/s, "$1");
  return encode(`[${[...refusals, members].filter((member) => member.trim()).join()}]`);
}
