import { after, before, describe } from "node:test";
import { BROWSERS, launch } from "./browser.js";

/** Declares a suite for each browser, with one copy that has the extension and one that has not. */
export function withAndWithout(title, define) {
  for (const name of BROWSERS) {
    describe(`${title} in ${name}`, () => {
      const sessions = {};
      before(async () => {
        sessions.plain = await launch(name, { install: "none" });
        sessions.guarded = await launch(name);
      });
      after(() => Promise.all(Object.values(sessions).map((session) => session.close())));
      define(sessions);
    });
  }
}
