// What the tests of the large third-party clients share. `./build.sh clients` installs them.

import { join } from "node:path";
import { until } from "../support/http.js";
import { ROOT } from "../support/programs.js";

export const CLIENTS = join(ROOT, ".clients");

/** Presses the first enabled control whose own text starts with `text`. */
export function pressText(
  frame,
  text,
  selector = "button, label, [role=tab], [role=tabpanel] span",
) {
  return until(
    `a control that says ${text}`,
    () =>
      frame.evaluate(
        (text, selector) => {
          const control = [...document.querySelectorAll(selector)].find(
            (it) => it.textContent.trim().startsWith(text) && !it.disabled,
          );
          // Some tabs open on the button's way down.
          control?.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
          control?.click();
          return Boolean(control);
        },
        text,
        selector,
      ),
    60_000,
  );
}

export async function fill(page, selector, text) {
  await page.bringToFront();
  await until(selector, () => page.$(selector), 60_000);
  await page.focus(selector);
  await page.evaluate((text) => document.execCommand("insertText", false, text), text);
}

export function waitForText(frame, text) {
  return until(
    `the page to say ${text}`,
    () => frame.evaluate((text) => document.body.textContent.includes(text), text),
    60_000,
  );
}
