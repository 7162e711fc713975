// MCP over a socket, by whichever API. Nothing is done to a socket's messages until one is MCP.

import mcp from "../generated/mcp.json";
import type { Delivery } from "../generated/types.ts";
import { hintsAtMcp, mcpPayload, type Payload } from "../shared/recognise.ts";
import { sampleOfStream, startsLikeJson, streamOf } from "../shared/sample.ts";
import { decode, encode } from "../shared/verdict.ts";
import { bytesOf, isBlob, sampleOf, sizeOf } from "./body.ts";
import { Connection } from "./connection.ts";

type Send = (data: unknown) => unknown;

export class McpSocket extends Connection {
  readonly #protocol: () => string;
  readonly #reply: (message: string) => void;
  #spokeMcp = false;
  /** A blob is read by waiting, so a binary protocol must not pay for that more than once. */
  #readsBlobs = true;

  /** `reply` hands the client a message as if the server had sent it. */
  constructor(url: string, protocol: () => string, reply: (message: string) => void) {
    super(url);
    this.#protocol = protocol;
    this.#reply = reply;
  }

  readonly isMcp = (): boolean => this.#spokeMcp || this.#protocol() === mcp.subprotocol;

  readonly #isWanted = (start: string): boolean => this.isMcp() || hintsAtMcp(start);

  /** Whether an outgoing message may be MCP, and so must go through `carry`. */
  concerns(data: unknown): boolean {
    if (this.isMcp()) return true;
    const sample = sampleOf(data, this.#isWanted);
    return sample ? mcpPayload(sample, "", this.isMcp) !== undefined : this.#readsBlobs;
  }

  /** Resolves once the next message may follow. */
  async carry(data: unknown, send: Send): Promise<unknown> {
    const payload = await this.#payloadOf(data);
    if (payload === undefined) return send(data);
    const { verdict, held } = this.inquire("sent", payload);
    const delivered = verdict.then((delivery) => {
      this.#spokeMcp ||= delivery.type !== "unrecognised";
      return this.deliver(delivery, data, send);
    });
    // A held call steps out of line, or its own cancellation would queue behind it.
    const steppedOut = held.then(() => {
      this.#spokeMcp = true;
    });
    return Promise.race([delivered, steppedOut]);
  }

  deliver(delivery: Delivery, data: unknown, send: Send): unknown {
    if (delivery.type !== "changed") return send(data);
    const { text, replies, batch } = delivery;
    const messages = batch && replies.length > 0 ? [`[${replies.join()}]`] : replies;
    for (const message of messages) this.#reply(message);
    return text === null ? undefined : send(typeof data === "string" ? text : encode(text));
  }

  async #payloadOf(data: unknown): Promise<Payload | undefined> {
    if (isBlob(data) && !this.concerns(data)) return undefined;
    const sample =
      sampleOf(data, this.#isWanted) ??
      (await sampleOfStream(streamOf(data as Blob), this.#isWanted));
    if (isBlob(data)) this.#readsBlobs = startsLikeJson(sample.text);
    return mcpPayload(sample, "", this.isMcp);
  }
}

/** What the client gets in place of a server's message, in the same type. */
export async function judgeIncoming(
  data: unknown,
  judge: (text: string | null) => Promise<Delivery>,
): Promise<unknown> {
  const bytes = bytesOf(data);
  const isTooLarge = typeof data !== "string" && sizeOf(data) > mcp.maxBytes;
  const read = () => (isBlob(data) ? data.text() : bytes ? decode(bytes) : String(data));
  const delivery = await judge(isTooLarge ? null : await read());
  if (delivery.type !== "changed") return data;
  const edited = delivery.text ?? "";
  if (!bytes) return isBlob(data) ? new Blob([edited]) : edited;
  return ArrayBuffer.isView(data) ? encode(edited) : encode(edited).buffer;
}
