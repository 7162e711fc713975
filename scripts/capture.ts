// Pages replace globals: `Promise` with zone.js or Bluebird, `URL` with a variable of their own.
// A script that runs in a page's world therefore reads each one once, when it starts.

import { parse } from "acorn";
import { analyze } from "eslint-scope";

/** No page can replace these, and a window can be given another document. */
const UNFORGEABLE = ["window", "document", "location", "undefined"];

export function withCapturedGlobals(script: string): string {
  const program = parse(script, { ecmaVersion: "latest", ranges: true });
  const { globalScope } = analyze(program as Parameters<typeof analyze>[0], { ecmaVersion: 2024 });
  const names = new Set(globalScope?.through.map(({ identifier }) => identifier.name));
  const captured = [...names.difference(new Set(UNFORGEABLE))].sort();
  return `"use strict";{const{${captured.join()}}=window;${script}}`;
}
