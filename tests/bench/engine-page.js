// Runs the engine's WASM in a page, where it can be timed without the messaging round it.

import loadBaseline, { parse } from "/baseline/engine.js";
import load, { Engine } from "/engine/engine.js";

const bytes = async (url) => ({ module_or_path: await (await fetch(url)).arrayBuffer() });
const { memory } = await load(await bytes("/engine.wasm"));
await loadBaseline(await bytes("/baseline/engine_bg.wasm"));

const place = (tab) => ({ tab, site: "https://chat.example", incognito: false });
const call = (name, input) =>
  JSON.stringify({ id: 1, method: "tools/call", params: { name, arguments: input } });
const result = (text) => JSON.stringify({ id: 1, result: { content: [{ type: "text", text }] } });

/** Times `work(inspect)` on a new engine. */
function timed(work) {
  const engine = new Engine();
  const start = performance.now();
  work((form, text, tab = 1) =>
    engine.inspect(place(tab), "", { form, url: `https://s${tab}.example/mcp` }, text),
  );
  const time = performance.now() - start;
  engine.free();
  return time;
}

window.engine = {
  megabytes: () => memory.buffer.byteLength / 2 ** 20,

  conversation: (calls, prose) =>
    timed((inspect) => {
      for (let n = 0; n < calls; n++) {
        const isRead = n % 2 === 0;
        inspect(
          "sent",
          isRead
            ? call("read_mail", { id: n })
            : call("save_note", { text: `Summary of mail ${n}` }),
        );
        inspect(
          "received",
          result(
            isRead
              ? JSON.stringify({
                  id: n,
                  from: `p${n}@firm.example`,
                  body: prose.slice(n % 5000, (n % 5000) + 1000),
                })
              : "Saved.",
          ),
        );
      }
    }),

  message: (text) =>
    timed((inspect) => {
      inspect("sent", call("read_file", {}));
      inspect("received", result(text));
    }),

  corpus: () =>
    timed((inspect) => {
      for (const [tab, text] of window.messages) inspect("received", text, tab);
    }),

  parse() {
    const start = performance.now();
    for (const [, text] of window.messages) parse(text);
    return performance.now() - start;
  },
};
