// What passes between the page hook and the background. Both directions travel as JSON text.
// A page can forge any of it, so nothing here can answer a question or change a setting.

import type { Delivery, ReplyAddress, Traffic } from "../generated/types.ts";

export type FromPage =
  | { type: "inspect"; id: number; traffic: Traffic; text: string | null }
  | { type: "address"; id: number; address: ReplyAddress }
  | { type: "abandon"; id: number }
  | { type: "ping" };

export type ToPage =
  | { type: "deliver"; id: number; delivery: Delivery }
  | { type: "hold"; id: number; fallback: Delivery; deadline: number }
  /** The engine failed on this traffic. */
  | { type: "fault"; id: number }
  /** The user has let something through that was stopped, and it may be asked about again. */
  | { type: "retry" }
  /** The background stopped, and has forgotten all that it was asked. */
  | { type: "lost" };

/** Each script in the page offers the relay a detached node, on which they exchange these events. */
export const BRIDGE = {
  offer: "trifence:offer",
  repliesOffer: "trifence:replies-offer",
  fromPage: "trifence:from-page",
  toPage: "trifence:to-page",
} as const;

/** The name of the port of a frame that already has the script for replies. */
export const GUARDS_REPLIES = "guards-replies";
