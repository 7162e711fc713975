// Wraps built-ins in proxies, which keep their names, lengths, statics and prototypes.

import { isConnected } from "./bridge.ts";

type Method = (...args: never[]) => unknown;

/** Replaces a method. `around` gets a function that makes the original call unchanged. */
export function wrapMethod<Owner, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  around: (self: Owner, args: unknown[], proceed: (args?: unknown[]) => unknown) => unknown,
): void {
  owner[key] = new Proxy(owner[key] as Owner[Key] & Method, {
    apply: (native, self, args) =>
      around(self, args, (changed = args) => Reflect.apply(native, self, changed)),
  });
}

/** Calls `created` with each new instance, before the page can add a listener to it. */
export function wrapConstructor<Name extends "EventSource" | "WebSocket">(
  name: Name,
  created: (instance: InstanceType<(typeof window)[Name]>) => void,
): void {
  const wrapped = new Proxy(window[name], {
    construct(native, args, subclass) {
      const instance = Reflect.construct(native, args, subclass);
      // After an update Firefox adds a second hook, and the first must keep out of its way.
      if (isConnected()) created(instance);
      return instance;
    },
  });
  Object.defineProperty(wrapped.prototype, "constructor", { value: wrapped });
  window[name] = wrapped;
}

/** Hides an object's inherited members behind `members`. Returns a function that undoes it. */
export function shadow(target: object, members: object): () => void {
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(members));
  for (const [key, descriptor] of descriptors) {
    Object.defineProperty(target, key, { ...descriptor, enumerable: false });
  }
  return () => {
    for (const [key] of descriptors) Reflect.deleteProperty(target, key);
  };
}
