// Cuts a response into the pieces that are judged one at a time. Joined again, the pieces are
// the response, byte for byte.

const CR = 13;
const LF = 10;
const COLON = 58;
const OPENERS = [91, 123];
const CLOSERS = [93, 125];
const STARTS_LIKE_EVENTS = /^\s*(data|event|id|retry)?:/;
const SNIFFED = 32;

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Piece {
  bytes: Bytes;
  /** A piece past the limit is not gathered. It comes as its `start`, and then its `rest` in parts. */
  part: "whole" | "start" | "rest";
}

/**
 * A body is one piece. An event stream has one for each event, each keep-alive comment and each
 * line of JSON: servers mislabel the two as each other.
 */
export class Splitter {
  readonly #limit: number;
  #events: EventEnds | undefined;
  #parts: Bytes[] = [];
  #size = 0;
  #isPastLimit = false;

  constructor(isLabelledEvents: boolean, limit: number) {
    this.#limit = limit;
    if (isLabelledEvents) this.#events = new EventEnds();
  }

  /** Takes the next chunk, and returns the pieces that it completes. */
  push(chunk: Bytes): Piece[] {
    if (!this.#events && !this.#isPastLimit && this.#size < SNIFFED) {
      const start = [...this.#parts, chunk.subarray(0, SNIFFED)].flatMap((part) => [...part]);
      if (STARTS_LIKE_EVENTS.test(String.fromCharCode(...start))) {
        this.#events = new EventEnds();
        return [...this.push(this.flush().bytes), ...this.push(chunk)];
      }
    }
    const pieces: Piece[] = [];
    let start = 0;
    for (const end of this.#events?.in(chunk) ?? []) {
      this.#add(chunk.subarray(start, end));
      pieces.push(this.flush());
      this.#isPastLimit = false;
      start = end;
    }
    this.#add(chunk.subarray(start));
    if (this.#isPastLimit || this.#size > this.#limit) pieces.push(this.flush());
    return pieces;
  }

  /** Returns all that has been taken since the last piece. */
  flush(): Piece {
    const bytes = new Uint8Array(this.#size);
    let filled = 0;
    for (const part of this.#parts.splice(0)) {
      bytes.set(part, filled);
      filled += part.length;
    }
    const part = this.#isPastLimit ? "rest" : filled > this.#limit ? "start" : "whole";
    this.#isPastLimit = part !== "whole";
    this.#size = 0;
    return { bytes, part };
  }

  #add(part: Bytes): void {
    this.#parts.push(part);
    this.#size += part.length;
  }
}

class EventEnds {
  #inLine = false;
  #inEvent = false;
  #inJson = false;
  #last = 0;

  *in(chunk: Bytes): Generator<number> {
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      const ends = this.#endsPiece(byte);
      this.#last = byte;
      // The two halves of a CRLF stay together when they arrive together.
      if (ends && !(byte === CR && chunk[at + 1] === LF)) yield at + 1;
    }
  }

  #endsPiece(byte: number): boolean {
    if (byte !== CR && byte !== LF) {
      if (!this.#inLine) {
        this.#inJson = !this.#inEvent && OPENERS.includes(byte);
        this.#inEvent ||= byte !== COLON;
      }
      this.#inLine = true;
      return false;
    }
    const isBlankLine = !this.#inLine && !(this.#last === CR && byte === LF);
    if (isBlankLine || (this.#inJson && CLOSERS.includes(this.#last))) this.#inEvent = false;
    this.#inLine = false;
    return !this.#inEvent;
  }
}
