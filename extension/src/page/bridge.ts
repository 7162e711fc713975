// Asks the background for verdicts, and decides nothing unless the background falls silent.

import type { Delivery, Traffic } from "../generated/types.ts";
import { BRIDGE, type FromPage, type ToPage } from "../shared/page-messages.ts";
import { dispatch, listen, now, parse, startTimer, stopTimer, stringify } from "./natives.ts";

/** In characters. Chromium's extension messages end at 64 MB, and escaping adds to a text. */
const MAX_TEXT = 40 * 1024 * 1024;
const VERDICT_TIMEOUT = 30_000;
/** How long after a hold's deadline the background's own default may still arrive. */
const GRACE = 2000;
const WATCH_INTERVAL = 1000;

const UNCHANGED: Delivery = { type: "unchanged" };
const FAILED: Delivery = { type: "changed", text: null, replies: [], batch: false, replyOn: null };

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
  resolve(delivery: Delivery): void;
  announceHold(fallback: Delivery): void;
}

const channel = document.createTextNode("");
const pending = new Map<number, Pending>();
let lastId = 0;
let watchdog: number | undefined;

/** Offers the channel to the relay, and says whether it was taken. */
export function connect(): boolean {
  listen(channel, BRIDGE.toPage, (event) => receive(parse((event as CustomEvent<string>).detail)));
  const offer = new FocusEvent(BRIDGE.offer, { relatedTarget: channel, cancelable: true });
  return !dispatch(window, offer);
}

export function inquire(traffic: Traffic, text: string | null): Inquiry {
  const id = ++lastId;
  const message: FromPage = { type: "inspect", id, traffic, text: fitting(text) };
  const { promise: verdict, resolve } = Promise.withResolvers<Delivery>();
  const { promise: held, resolve: announceHold } = Promise.withResolvers<Delivery>();
  // Without a verdict a call must not leave, and text that has already arrived may be read.
  const fallback =
    traffic.form === "sent" || (traffic.waits && !traffic.isBase64) ? FAILED : UNCHANGED;
  const deadline = now() + VERDICT_TIMEOUT;
  pending.set(id, { message, fallback, deadline, mayRepeat: true, resolve, announceHold });

  // The hook outlives a removed extension, and the page must go on working without it.
  if (post(message)) watchdog ??= startTimer(watch, WATCH_INTERVAL);
  else settle(id, UNCHANGED);
  return { verdict, held, abandon: () => abandon(id) };
}

/** Shows the engine some traffic, and waits for nothing. */
export function tell(traffic: Traffic, text: string | null): void {
  post({ type: "inspect", id: ++lastId, traffic, text: fitting(text) });
}

function fitting(text: string | null): string | null {
  return text !== null && text.length <= MAX_TEXT ? text : null;
}

/** Whether the extension that put this hook here still exists. Asking wakes nothing. */
export function isConnected(): boolean {
  return post(null);
}

/** Says whether the relay is still there: it cancels each event that it takes. */
function post(message: FromPage | null): boolean {
  const detail = message && stringify(message);
  return !dispatch(channel, new CustomEvent(BRIDGE.fromPage, { detail, cancelable: true }));
}

function receive(message: ToPage): void {
  if (message.type === "lost") {
    for (const [id, entry] of pending) {
      if (!(entry.mayRepeat && post(entry.message))) settle(id);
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
    entry.announceHold(message.fallback);
  } else {
    // Timers stand still in a frozen tab, and a call released late would still run.
    const inTime = message.type === "deliver" && now() <= entry.deadline;
    settle(message.id, inTime ? message.delivery : undefined);
  }
}

function settle(id: number, delivery?: Delivery): void {
  const entry = pending.get(id);
  pending.delete(id);
  entry?.resolve(delivery ?? entry.fallback);
  if (pending.size === 0) {
    stopTimer(watchdog);
    watchdog = undefined;
  }
}

function abandon(id: number): void {
  if (!pending.has(id)) return;
  settle(id);
  post({ type: "abandon", id });
}

/** Neither browser tells a page that an extension was removed, so the hook keeps asking. */
function watch(): void {
  watchdog = startTimer(watch, WATCH_INTERVAL);
  const alive = post({ type: "ping" });
  for (const [id, entry] of pending) {
    if (!alive || now() > entry.deadline) abandon(id);
  }
}
