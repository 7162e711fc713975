// Asks the background for verdicts, and decides nothing unless the background falls silent.

import type { Delivery, Traffic } from "../generated/types.ts";
import { BRIDGE, type Bulletin, type FromPage, type ToPage } from "../shared/page-messages.ts";
import { UNCHANGED } from "../shared/verdict.ts";
import { dispatch, listen, now, parse, stringify, withResolvers } from "./natives.ts";

const VERDICT_TIMEOUT = 30_000;
/** How long after a hold's deadline the background's own default may still arrive. */
const GRACE = 2000;
const WATCH_INTERVAL = 1000;

export interface Inquiry {
  verdict: Promise<Delivery>;
  /** Resolves if the user is being asked, with what applies when no answer comes. */
  held: Promise<Delivery>;
  /** Stops waiting. The verdict is then the fallback, whatever the user does later. */
  abandon(): void;
}

interface Pending {
  message: FromPage;
  fallback: Delivery;
  deadline: number;
  /** A restarted background is asked again, but only once and never about a hold. */
  mayRepeat: boolean;
  isHeld: boolean;
  resolve(delivery: Delivery): void;
  announceHold(fallback: Delivery): void;
}

const channel = document.createTextNode("");
const pending = new Map<number, Pending>();
let watchdog: number | undefined;

/** Offers the channel to the relay, and says whether it was taken. */
export function connect(offer: string, onBulletin: (bulletin: Bulletin) => void): boolean {
  listen(channel, BRIDGE.toPage, (event) => {
    const message: ToPage = parse((event as CustomEvent<string>).detail);
    if (message.type === "retry" || message.type === "withdrawTools") onBulletin(message);
    else receive(message);
  });
  return !dispatch(window, new FocusEvent(offer, { relatedTarget: channel, cancelable: true }));
}

/** `fallback` applies if no verdict comes. */
export function inquire(message: FromPage & { id: number }, fallback: Delivery): Inquiry {
  const { id } = message;
  const { promise: verdict, resolve } = withResolvers<Delivery>();
  const { promise: held, resolve: announceHold } = withResolvers<Delivery>();
  const deadline = now() + VERDICT_TIMEOUT;
  const state = { mayRepeat: true, isHeld: false };
  pending.set(id, { message, fallback, deadline, resolve, announceHold, ...state });

  // The hook outlives a removed extension, and the page must go on working without it.
  if (post(message)) watchdog ??= setTimeout(watch, WATCH_INTERVAL);
  else settle(id, UNCHANGED);
  return { verdict, held, abandon: () => abandon(id) };
}

/** Whether the extension that put this hook here still exists. Asking wakes nothing. */
export function isConnected(): boolean {
  return post(null);
}

/** Says whether the relay is still there: it cancels each event that it takes. */
export function post(message: FromPage | null): boolean {
  const detail = message && stringify(message);
  return !dispatch(channel, new CustomEvent(BRIDGE.fromPage, { detail, cancelable: true }));
}

function receive(message: Exclude<ToPage, Bulletin>): void {
  if (message.type === "lost") {
    for (const [id, entry] of pending) {
      if (!(entry.mayRepeat && post(entry.message))) giveUp(id, entry);
      entry.mayRepeat = false;
    }
    return;
  }
  const entry = pending.get(message.id);
  if (!entry) return;
  if (message.type === "hold") {
    entry.fallback = message.fallback;
    entry.deadline = message.deadline + GRACE;
    entry.mayRepeat = false;
    entry.isHeld = true;
    entry.announceHold(message.fallback);
  } else if (message.type === "fault") settle(message.id);
  // Timers stand still in a frozen tab, and a call released late would still run.
  else if (now() > entry.deadline) giveUp(message.id, entry);
  else settle(message.id, message.delivery);
}

function settle(id: number, delivery?: Delivery): void {
  const entry = pending.get(id);
  pending.delete(id);
  entry?.resolve(delivery ?? entry.fallback);
  if (pending.size === 0) {
    clearTimeout(watchdog);
    watchdog = undefined;
  }
}

function abandon(id: number): void {
  if (!pending.has(id)) return;
  settle(id);
  post({ type: "abandon", id });
}

/** Applies the fallback. If the engine never gave one of its own, the user must hear of that. */
function giveUp(id: number, { message, isHeld }: Pending): void {
  abandon(id);
  if (isHeld) return;
  const url = message.type === "inspect" ? message.traffic.url : location.href;
  post({ type: "inspect", id, traffic: { form: "fault", url } as Traffic, text: "" });
}

/** Neither browser tells a page that an extension was removed, so the hook keeps asking. */
function watch(): void {
  watchdog = setTimeout(watch, WATCH_INTERVAL);
  const alive = post({ type: "ping" });
  for (const [id, entry] of pending) {
    if (!alive || now() > entry.deadline) giveUp(id, entry);
  }
}
