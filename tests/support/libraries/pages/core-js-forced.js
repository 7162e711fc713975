// core-js as an old browser gets it. `require` lets the configuration run before the polyfills.

const FORCED = ["Promise", "Map", "Set", "WeakMap", "WeakSet", "URL", "URLSearchParams", "RegExp"];
const natives = FORCED.map((name) => window[name]);

require("core-js/configurator")({ usePolyfill: FORCED });
require("./core-js.js");

if (FORCED.some((name, at) => window[name] === natives[at]))
  throw new Error("core-js left a native in place");
