// Built-ins as they were before the page could wrap them in its own tracing, retries or fakes. The
// build captures every global that this script names. These are the members that pages patch.

/** A window, with its own built-ins. */
export type Realm = Window & typeof globalThis;

/** Under this key a wrapper gives what it wraps, so that nothing is ever wrapped twice. */
export const NATIVE = Symbol.for("trifence:native");

export const { parse, stringify } = JSON;
export const { now } = Date;
export const { apply, construct } = Reflect;
export const nativeFetch = unwrapped(fetch).bind(window);

const { addEventListener, dispatchEvent } = EventTarget.prototype;

export function unwrapped<Value extends object>(value: Value): Value {
  return (value as { [NATIVE]?: Value })[NATIVE] ?? value;
}

/** A script that comes late may have captured a library's `Promise`, which has no such method. */
export function withResolvers<Value>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve: (value: Value) => void;
  const promise = new Promise<Value>((given) => {
    resolve = given;
  });
  return { promise, resolve: (value) => resolve(value) };
}

/** `undefined` if `action` throws. A fault of the hook's own must never become the page's. */
export function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Listens in the capture phase, which on the target itself runs before the page's listeners. */
export function listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
  apply(addEventListener, target, [type, listener, true]);
}

export function dispatch(target: EventTarget, event: Event): boolean {
  return apply(dispatchEvent, target, [event]);
}
