// A request that the page is making, by whichever API. Most are none of the firewall's business, so
// nothing about one is worked out before it is needed.

import { hintsAtMcp, isMcpEndpoint, mcpPayload, type Payload } from "../shared/recognise.ts";
import { type Sample, sampleOfStream, startsLikeJson, streamOf } from "../shared/sample.ts";
import type { Bytes } from "../shared/splitter.ts";
import { bytesOf, hasType, isBlob, sampleOf, textOfForm } from "./body.ts";
import { Connection } from "./connection.ts";
import { findRoute, hintsAtChat, type Route } from "./hosts.ts";

const MAY_BE_JSON = /^(application\/([\w.-]+\+)?json|text\/plain)\s*(;|$)/i;

export class Outgoing {
  readonly #written: string;
  readonly #given: () => HeadersInit | undefined;
  #headers: Headers | undefined;

  /** `written` is the address as the page gave it. */
  constructor(written: string, headers: () => HeadersInit | undefined) {
    this.#written = written;
    this.#given = headers;
  }

  get url(): string {
    return new URL(this.#written, document.baseURI).href;
  }

  get headers(): Headers {
    // An iterator can be read only once, and that is the browser's turn.
    const given = this.#headers ?? this.#given();
    this.#headers ??= new Headers(
      typeof (given as { next?: unknown })?.next === "function" ? {} : given,
    );
    return this.#headers;
  }

  readonly isMcpPeer = (): boolean => isMcpEndpoint(this.url, this.headers);

  readonly #isWanted = (start: string): boolean =>
    hintsAtMcp(start) || hintsAtChat(this.#written, start) || this.isMcpPeer();

  /** `undefined` for a body that can only be read by waiting. */
  sampleAtHand(body: unknown): Sample | undefined {
    const sample = sampleOf(body, this.#isWanted);
    return sample?.isBinary && this.headers.has("content-encoding") ? undefined : sample;
  }

  /** `type` is the body's own, which applies where no header says. */
  isWorthWaiting(type: string | null): boolean {
    return this.mayBeJson(type) || this.isMcpPeer();
  }

  mayBeJson(type: string | null): boolean {
    const declared = this.headers.get("content-type") ?? type;
    return !declared || MAY_BE_JSON.test(declared);
  }

  /** Whether a large body that starts with this blob must be read on. */
  async isWorthReading(start: Blob): Promise<boolean> {
    const { text } = await this.sample(start);
    return this.isMcpPeer() || (startsLikeJson(text) && this.#isWanted(text));
  }

  /** Takes a blob, bytes, or a copy of the request. Firefox gives no request's body as a stream. */
  async sample(body: unknown): Promise<Sample> {
    const request = hasType(body, "Request") ? (body as Request) : undefined;
    const whole = request && !request.body ? await request.blob() : body;
    const stream = request?.body ?? streamOf(isBlob(whole) ? whole : new Blob([whole as Bytes]));
    return sampleOfStream(stream, this.#isWanted, this.headers.get("content-encoding"));
  }

  mcpPayload(sample: Sample): Payload | undefined {
    return mcpPayload(sample, this.#written, this.isMcpPeer);
  }

  route(sample?: Sample): Route | undefined {
    return findRoute(this.#written, () => this.url, sample?.text);
  }

  /** What the engine is shown of a request to a chat's host. */
  hostPayload(sample: Sample | undefined, body: unknown): Payload {
    if (sample && startsLikeJson(sample.text)) return sample.isWhole ? sample.text : null;
    return bytesOf(body)?.slice() ?? textOfForm(body) ?? sample?.text ?? "";
  }

  /** Says that a call or an approval has left without waiting for its verdict. */
  reportUnheld(): void {
    new Connection(this.url, this.headers).tell("synchronous", null);
  }

  /** For a body that leaves before it can be read. */
  reportIfMcp(body: unknown): void {
    this.sample(body)
      .then((sample) => this.mcpPayload(sample) !== undefined && this.reportUnheld())
      .catch(() => {});
  }
}
