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

/** Times `work(inspect, engine)` on a new engine, after `prepare` has had it. */
function timed(work, prepare = () => {}) {
  const engine = new Engine();
  const inspect = (tab, traffic, text, onVerdict) =>
    engine.inspect(place(tab), "", traffic, text, onVerdict);
  prepare(inspect);
  const start = performance.now();
  work(inspect, engine);
  const time = performance.now() - start;
  engine.free();
  return time;
}

const [SENT, RECEIVED] = ["sent", "received"].map((form) => ({
  form,
  url: "https://s.example/mcp",
}));

window.engine = {
  megabytes: () => memory.buffer.byteLength / 2 ** 20,

  conversation: (calls, prose) =>
    timed((inspect) => {
      for (let n = 0; n < calls; n++) {
        const isRead = n % 2 === 0;
        inspect(
          1,
          SENT,
          isRead
            ? call("read_mail", { id: n })
            : call("save_note", { text: `Summary of mail ${n}` }),
        );
        inspect(
          1,
          RECEIVED,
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
      inspect(1, SENT, call("read_file", {}));
      inspect(1, RECEIVED, result(text));
    }),

  corpus: () =>
    timed((inspect) => {
      for (const message of window.messages.texts) inspect(...message);
    }),

  /** The tool lists of the longest runs, each in a tab of its own, after `earlier` other tabs got them. */
  lists(earlier) {
    const all = window.messages.runs.filter(([, , text]) => text.includes('"result":{"tools"'));
    const lists = [...new Map(all.map((it) => [it[1].url, it])).values()];
    const list = (round) => (inspect) => {
      for (const [at, [, traffic, text]] of lists.entries())
        inspect(round * lists.length + at, traffic, text);
    };
    return timed(list(1), earlier > 0 ? list(0) : undefined);
  },

  /** The times of each message. The user allows whatever is held, as the recording goes on. */
  runs() {
    const [verdicts, totals, saves] = [[], [], []];
    timed((inspect, engine) => {
      for (const [tab, traffic, text] of window.messages.runs) {
        const start = performance.now();
        let judged;
        inspect(tab, traffic, text, () => {
          judged = performance.now();
        });
        const end = performance.now();
        engine.saveSession(place(tab), true);
        verdicts.push((judged ?? end) - start);
        totals.push(end - start);
        saves.push(performance.now() - end);
        engine.respond(
          engine.questions().map(({ id }) => id),
          "allow",
        );
      }
    });
    return { verdicts, totals, saves };
  },

  parse() {
    const start = performance.now();
    for (const [, , text] of window.messages.texts) parse(text);
    return performance.now() - start;
  },
};
