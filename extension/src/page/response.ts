// Makes requests and responses that nobody can tell from the ones that the page asked for.

import type { Bytes } from "../shared/splitter.ts";
import { shadow } from "./wrap.ts";

export const BLOCKED = "Trifence blocked this request";

const READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"] as const;

type Identity = Pick<Response, "url" | "redirected" | "type" | "headers">;

export interface Source {
  /** Pulled only when the page reads, so that backpressure reaches the server. */
  pieces: AsyncIterator<Bytes>;
  /** Gets a function that slips bytes in between two pieces. */
  start(insert: (bytes: Bytes) => void): void;
  cancel(reason: unknown): Promise<void>;
}

/** `original` with another body, which is not compressed. */
export function withText(original: Request, body: string): Request {
  const request = new Request(original, { body });
  request.headers.delete("content-encoding");
  return request;
}

/** `original` with another body. */
export function withBody(original: Response, source: Source): Response {
  const failure: { error?: unknown } = {};
  const body = new ReadableStream(
    {
      type: "bytes",
      start: (controller) => source.start((bytes) => controller.enqueue(bytes)),
      async pull(controller) {
        try {
          const { done, value } = await source.pieces.next();
          if (!done) return controller.enqueue(value);
          controller.close();
          controller.byobRequest?.respond(0);
        } catch (error) {
          failure.error = error;
          throw error;
        }
      },
      cancel: (reason) => source.cancel(reason),
    },
    { highWaterMark: 0 },
  );
  return disguise(new Response(body, original), original, failure);
}

/** A response to `url` that no server made. Without `json` it only acknowledges the request. */
export function localResponse(url: string, json?: string): Response {
  const response =
    json === undefined
      ? new Response(null, { status: 202, statusText: "Accepted" })
      : new Response(json, { statusText: "OK", headers: { "content-type": "application/json" } });
  const type = new URL(url).origin === origin ? "basic" : "cors";
  return disguise(response, { url, type, redirected: false, headers: response.headers }, {});
}

function disguise(response: Response, identity: Identity, failure: { error?: unknown }): Response {
  const { url, redirected, type, headers } = identity;
  const clone = () => disguise(Response.prototype.clone.call(response), identity, failure);
  shadow(response, { url, redirected, type, headers, clone });
  // Chromium reports any failure of a made-up body as a TypeError, even an abort.
  for (const name of READERS) {
    const read: () => Promise<unknown> = Response.prototype[name];
    const rethrow = (error: unknown) => Promise.reject(failure.error ?? error);
    shadow(response, { [name]: () => read.call(response).catch(rethrow) });
  }
  return response;
}
