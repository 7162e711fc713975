// Wraps built-ins in proxies, which keep their names, lengths, statics and prototypes.

import { isConnected } from "./bridge.ts";
import { apply, attempt, construct, NATIVE, type Realm, unwrapped } from "./natives.ts";

type Method = (...args: never[]) => unknown;

/** Makes the original call, unchanged or with other arguments. */
export type Proceed = (args?: unknown[]) => unknown;
type Around<Self> = (self: Self, args: unknown[], proceed: Proceed) => unknown;

/** Replaces a method, if the browser has it. */
export function wrapMethod<Owner, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  around: Around<Owner>,
): void {
  if (owner[key]) owner[key] = wrapped(owner[key] as Owner[Key] & Method, around);
}

/** Replaces the getter or the setter of a property, if the browser has it. */
export function wrapAccessor<Owner extends object>(
  owner: Owner,
  key: string,
  half: "get" | "set",
  around: Around<Owner>,
): void {
  const native = Object.getOwnPropertyDescriptor(owner, key)?.[half];
  if (native) Object.defineProperty(owner, key, { [half]: wrapped(native, around) });
}

/** Calls `created` with each new instance, before the page can add a listener to it. */
export function wrapConstructor<Name extends "EventSource" | "Request" | "WebSocket">(
  realm: Realm,
  name: Name,
  created: (instance: InstanceType<Realm[Name]>, args: unknown[]) => void,
): void {
  const wrapper = proxy(realm[name], {
    construct(native, args, subclass) {
      const instance = construct(native, args, subclass);
      // After an update Firefox adds a second hook, and the first must keep out of its way.
      attempt(() => isConnected() && created(instance, args));
      return instance;
    },
  });
  Object.defineProperty(wrapper.prototype, "constructor", { value: wrapper });
  realm[name] = wrapper;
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

/** If `around` fails, the page gets just what the browser alone would have given it. */
function wrapped<Native extends Method, Self>(original: Native, around: Around<Self>): Native {
  return proxy(original, {
    apply(native, self, args) {
      let call: { result?: unknown } | undefined;
      const proceed: Proceed = (changed = args) => {
        call = {};
        call.result = apply(native, self, changed);
        return call.result;
      };
      try {
        return around(self, args, proceed);
      } catch (error) {
        if (!call) return proceed();
        if ("result" in call) return call.result;
        throw error;
      }
    },
  });
}

function proxy<Native extends object>(original: Native, traps: ProxyHandler<Native>): Native {
  const get = (native: Native, key: PropertyKey) => {
    // A proxy's own source has no name, and libraries instrument only what looks untouched.
    if (key === "toString") return native.toString.bind(native);
    return key === NATIVE ? native : native[key as keyof Native];
  };
  return new Proxy(unwrapped(original), { ...traps, get });
}
