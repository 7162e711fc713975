// Drives the window behind the popup's "Test this chat".

import * as ui from "./extension-ui.js";

/** Returns the texts that the window gives to copy, and a way to get its verdict. */
export async function startSelfTest(session, page) {
  await ui.inPopup(session, page, (popup) => popup.$eval("#self-test", (it) => it.click()));
  const guide = await ui.waitForPage(session, "self-test.html", "#phrase");
  const [phrase, prompt] = [await ui.textOf(guide, "#phrase"), await ui.textOf(guide, "#prompt")];
  return {
    guide,
    phrase,
    prompt,
    address: prompt.split(" ").at(-1),
    async finish() {
      await guide.evaluate(() => document.querySelector("#finish")?.click());
      await guide.waitForSelector("#restart");
      return guide.evaluate(() => ({
        proven: [...document.querySelectorAll(".proven")].map(({ id }) => id),
        shapes: document.querySelector("#shapes")?.textContent,
      }));
    },
  };
}
