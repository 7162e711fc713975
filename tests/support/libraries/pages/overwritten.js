// Overwrites every global that can be.

import { offer, saveGlobals } from "../probes.js";

saveGlobals();
const { defineProperty, entries, getOwnPropertyDescriptors } = Object;
const globals = entries(getOwnPropertyDescriptors(window));

offer({
  left: () => [URL, Promise, Object, JSON, fetch, setTimeout].filter((it) => it !== "gone"),
});
for (const [name, { configurable }] of globals)
  if (configurable) defineProperty(window, name, { value: "gone" });
