// What passes between the page hook and the background. Both directions travel as JSON text.
// A page can forge any of it, so nothing here can answer a question or change a setting.

import type { Delivery, ReplyAddress, Traffic } from "../generated/types.ts";

export type FromPage =
  | { type: "inspect"; id: number; traffic: Traffic; text: string | null }
  | { type: "address"; id: number; address: ReplyAddress }
  | { type: "abandon"; id: number }
  | { type: "ping" };

/** What every frame of a tab is told, unasked. */
export type Bulletin =
  /** The user has let something through that was stopped, and it may be asked about again. */
  | { type: "retry" }
  /** Whether requests to the model must wait, to have switched-off tools taken out. */
  | { type: "withdrawTools"; on: boolean };

export type ToPage =
  | { type: "deliver"; id: number; delivery: Delivery }
  | { type: "hold"; id: number; fallback: Delivery; deadline: number }
  /** The engine failed on this traffic. */
  | { type: "fault"; id: number }
  | Bulletin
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
