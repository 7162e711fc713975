// Puts one piece of an MCP response to the engine, and applies what it says.

import type { Delivery, TrafficKind } from "../generated/types.ts";
import type { Bytes, Piece } from "./splitter.ts";

const HAS_DATA = /^data: ?[^\r\n]/m;
const HAS_TEXT = /^(?!:|(data|event|id|retry)\b)[ \t]*\S/m;

export const UNCHANGED: Delivery = { type: "unchanged" };
export const FAILED: Delivery = {
  type: "changed",
  text: null,
  replies: [],
  batch: false,
  replyOn: null,
};

export type Judge = (form: TrafficKind, text: string | null) => Promise<Delivery>;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const encode = (text: string): Bytes => encoder.encode(text);
export const decode = (bytes: AllowSharedBufferSource): string => decoder.decode(bytes);

/** What the client gets in place of a piece. */
export async function judgePiece({ bytes, part }: Piece, judge: Judge): Promise<Bytes> {
  if (part === "start") await judge("received", null);
  if (part !== "whole") return bytes;
  const text = decode(bytes);
  const isEvent = HAS_DATA.test(text);
  if (!isEvent && !HAS_TEXT.test(text)) return bytes;
  const delivery = await judge(isEvent ? "event" : "received", text);
  if (delivery.type !== "changed") return bytes;
  // A client that reads lines needs the end of this one.
  const ending = isEvent ? "" : text.slice(text.trimEnd().length);
  return encode((delivery.text ?? "") + ending);
}
