import assert from "node:assert/strict";
import { test } from "node:test";
import { Splitter } from "../../extension/src/shared/splitter.ts";

function split(chunks, isLabelledEvents = true) {
  const splitter = new Splitter(isLabelledEvents, 1000);
  const pieces = chunks.flatMap((chunk) => splitter.push(chunk));
  return [...pieces, splitter.flush()].map(({ bytes }) => Buffer.from(bytes).toString());
}

const byteByByte = (text) => [...Buffer.from(text)].map((byte) => Buffer.of(byte));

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
  assert.equal(new Splitter(true, 1000).push(Buffer.from("data: 1\r\r")).length, 1);
});

test("a mislabelled body is cut as what it is", () => {
  assert.deepEqual(split(byteByByte('{"a":1}\n[2]\n{\n"b":{}\n}')), [
    '{"a":1}\n',
    "[2]\n",
    '{\n"b":{}\n}',
  ]);
  assert.deepEqual(split(byteByByte("data: 1\n\ndata: 2"), false), ["data: 1\n\n", "data: 2"]);
  assert.deepEqual(split(byteByByte("dated\n\ntext"), false), ["dated\n\ntext"]);
});

test("an event past the limit is handed on in parts, and the next is whole again", () => {
  const splitter = new Splitter(true, 12);
  const chunks = ["data: 1234", "5678", "9", "0\n\ndata: 1\n\n"];
  const parts = chunks.map((chunk) => splitter.push(Buffer.from(chunk)).map(({ part }) => part));
  assert.deepEqual(parts, [[], ["start"], ["rest"], ["rest", "whole"]]);
});
