import assert from "node:assert/strict";
import { test } from "node:test";
import { EventSplitter } from "../../extension/src/shared/splitter.ts";

function split(chunks) {
  const splitter = new EventSplitter();
  const pieces = chunks.flatMap((chunk) => splitter.push(chunk));
  return [...pieces, splitter.flush()].map((piece) => Buffer.from(piece).toString());
}

for (const end of ["\n", "\r", "\r\n"]) {
  test(`any three chunks of a stream with ${JSON.stringify(end)} give the same events`, () => {
    const events = [
      ": alive",
      `id: 1${end}: aside${end}data: é${end}data: 2`,
      "data: 😀",
      "data: cut",
    ];
    const text = events[0] + end + events.slice(1).join(end + end);
    const bytes = Buffer.from(text);
    for (let first = 0; first <= bytes.length; first++) {
      for (let second = first; second <= bytes.length; second++) {
        const pieces = split([
          bytes.subarray(0, first),
          bytes.subarray(first, second),
          bytes.subarray(second),
        ]);
        assert.equal(pieces.join(""), text);
        assert.deepEqual(pieces.map((piece) => piece.trim()).filter(Boolean), events);
      }
    }
  });
}

test("an event is complete without waiting for the next byte", () => {
  assert.equal(new EventSplitter().push(Buffer.from("data: 1\r\r")).length, 1);
});
