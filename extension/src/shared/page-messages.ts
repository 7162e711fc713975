// What passes between the page hook and the background. Both directions travel as JSON text.
// A page can forge any of it, so nothing here can answer a question or change a setting.

import type { Delivery, Traffic } from "../generated/types.ts";

export type FromPage =
  | { type: "inspect"; id: number; traffic: Traffic; text: string | null }
  | { type: "abandon"; id: number }
  | { type: "ping" };

export type ToPage =
  | { type: "deliver"; id: number; delivery: Delivery }
  | { type: "hold"; id: number; fallback: Delivery; deadline: number }
  /** The engine failed on this traffic. */
  | { type: "fault"; id: number }
  /** The background stopped, and has forgotten all that it was asked. */
  | { type: "lost" };

/** The hook offers the relay a detached node, on which the two then exchange these events. */
export const BRIDGE = {
  offer: "trifence:offer",
  fromPage: "trifence:from-page",
  toPage: "trifence:to-page",
} as const;
