// Reads as little of an outgoing body as it takes to tell whether it is agent traffic.

import mcp from "../generated/mcp.json";
import type { Bytes } from "./splitter.ts";

/** A body that shows no sign of an agent in this many bytes is read no further. */
export const PEEK = 64 * 1024;
/** Enough bytes to see past a byte order mark and indentation. */
const GLANCE = 256;
const STARTS_LIKE_JSON = /^\s*[[{]/;
const NOT_TEXT = /[\0\ufffd]/;
/** JSON in UTF-16 or UTF-32. */
const WIDE = /^\s*[[{]\0/;

export interface Sample {
  /** The whole body, or else its start. */
  text: string;
  isWhole: boolean;
  isBinary: boolean;
}

/** Whether a body that starts like this is worth reading to its end. */
export type Interest = (start: string) => boolean;

export function startsLikeJson(text: string): boolean {
  return STARTS_LIKE_JSON.test(text);
}

export function sampleOfText(text: string): Sample {
  return { text, isWhole: true, isBinary: false };
}

export function sampleOfBytes(bytes: Uint8Array, isWanted: Interest): Sample {
  const sampler = new Sampler(isWanted);
  return sampler.sample(sampler.take(bytes));
}

/** `encoding` is the body's `Content-Encoding`. One that cannot be undone leaves it binary. */
export async function sampleOfStream(
  body: ReadableStream<Bytes>,
  isWanted: Interest,
  encoding?: string | null,
): Promise<Sample> {
  const sampler = new Sampler(isWanted);
  try {
    const format = encoding?.toLowerCase().replace(/^identity$|^x-/, "") as CompressionFormat;
    const reader = (format ? body.pipeThrough(new DecompressionStream(format)) : body).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      if (sampler.take(chunk.value)) continue;
      // One half of a cloned body is cancelled only once the other has been sent.
      reader.cancel().catch(() => {});
      return sampler.sample(false);
    }
    return sampler.sample(true);
  } catch {
    return { text: "", isWhole: false, isBinary: true };
  }
}

/** Firefox reads all of a blob once its own stream is opened. */
export function streamOf(blob: Blob): ReadableStream<Bytes> {
  let at = 0;
  return new ReadableStream({
    async pull(controller) {
      const part = blob.slice(at, Math.max(PEEK, at * 2));
      at += part.size;
      if (part.size === 0) controller.close();
      else controller.enqueue(new Uint8Array(await part.arrayBuffer()));
    },
  });
}

class Sampler {
  readonly #decoder = new TextDecoder();
  readonly #isWanted: Interest;
  #text = "";
  #size = 0;

  constructor(isWanted: Interest) {
    this.#isWanted = isWanted;
  }

  /** Says whether more is wanted. */
  take(chunk: Uint8Array): boolean {
    for (let at = 0; at < chunk.length; ) {
      const room = (this.#size < GLANCE ? GLANCE : PEEK) - (this.#size % PEEK);
      // The copy is for shared memory, which cannot be decoded in place.
      const part = chunk.slice(at, at + room);
      this.#text += this.#decoder.decode(part, { stream: true });
      this.#size += part.length;
      at += part.length;
      if (!this.#goesOn()) return false;
    }
    return true;
  }

  sample(isWhole: boolean): Sample {
    const text = isWhole ? this.#text : this.#text.slice(0, PEEK);
    return { text, isWhole, isBinary: (startsLikeJson(text) ? WIDE : NOT_TEXT).test(text) };
  }

  #goesOn(): boolean {
    if (this.#size === GLANCE) return startsLikeJson(this.#text) || this.#text.trim() === "";
    return this.#size === PEEK ? this.#isWanted(this.#text) : this.#size <= mcp.maxBytes;
  }
}
