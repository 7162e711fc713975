// Cuts a response into the pieces that are judged one at a time. Joined again, the pieces are
// the response, byte for byte.

const CR = 13;
const LF = 10;
const COLON = 58;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Gathers a whole body into one piece. */
export class Splitter {
  #parts: Bytes[] = [];

  /** Takes the next chunk, and returns the pieces that it completes. */
  push(chunk: Bytes): Bytes[] {
    this.#parts.push(chunk);
    return [];
  }

  /** Returns all that has been taken since the last piece. */
  flush(): Bytes {
    const piece = new Uint8Array(this.#parts.reduce((size, part) => size + part.length, 0));
    let filled = 0;
    for (const part of this.#parts.splice(0)) {
      piece.set(part, filled);
      filled += part.length;
    }
    return piece;
  }
}

/** Ends a piece with each server-sent event, and with each keep-alive comment between events. */
export class EventSplitter extends Splitter {
  #inLine = false;
  #inEvent = false;
  #afterCr = false;

  override push(chunk: Bytes): Bytes[] {
    const pieces: Bytes[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      // The two halves of a CRLF stay together when they arrive together.
      if (!this.#endsPiece(chunk[at]) || (chunk[at] === CR && chunk[at + 1] === LF)) continue;
      super.push(chunk.subarray(start, at + 1));
      pieces.push(this.flush());
      start = at + 1;
    }
    super.push(chunk.subarray(start));
    return pieces;
  }

  #endsPiece(byte: number | undefined): boolean {
    const completesCrLf = this.#afterCr && byte === LF;
    this.#afterCr = byte === CR;
    if (byte !== CR && byte !== LF) {
      this.#inEvent ||= !this.#inLine && byte !== COLON;
      this.#inLine = true;
      return false;
    }
    if (!completesCrLf && !this.#inLine) this.#inEvent = false;
    this.#inLine = false;
    return !this.#inEvent;
  }
}
