import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/programs.js";

/** Each message's placeholders, by its id. The built English file also has the rules' messages. */
function placeholders(language) {
  const messages = JSON.parse(
    readFileSync(join(ROOT, "dist/chrome/_locales", language, "messages.json")),
  );
  return Object.fromEntries(
    Object.entries(messages).map(([id, { message }]) => [id, message.match(/\$\d/g)?.sort()]),
  );
}

test("Russian has every message and rule that English has, with the same placeholders", () => {
  assert.deepEqual(placeholders("ru"), placeholders("en"));
});
