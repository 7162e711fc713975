// Built-ins as they were before the page could wrap them in its own tracing, retries or fakes.

export const { parse, stringify } = JSON;
export const { now } = Date;
export const nativeFetch = window.fetch.bind(window);
export const startTimer = window.setTimeout.bind(window);
export const stopTimer = window.clearTimeout.bind(window);

const { addEventListener, dispatchEvent } = EventTarget.prototype;

/** Listens in the capture phase, which on the target itself runs before the page's listeners. */
export function listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
  addEventListener.call(target, type, listener, true);
}

export function dispatch(target: EventTarget, event: Event): boolean {
  return dispatchEvent.call(target, event);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const encode = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);
export const decode = (bytes: AllowSharedBufferSource): string => decoder.decode(bytes);
