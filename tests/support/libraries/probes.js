// The ordinary traffic that each page makes. None of it is MCP, but its bodies are JSON, which the
// hook has to look into. Globals are reached through `web`, since some pages replace them.

export const TEXT = '{"say":"hello"}';
const PATIENCE = 5000;

let web = window;

/** Keeps the globals that the probes use, for a page that is about to lose them. */
export function saveGlobals() {
  const classes = { Blob, EventSource, FormData, Promise, Request, WebSocket, XMLHttpRequest };
  const functions = { fetch: fetch.bind(window), setTimeout: setTimeout.bind(window) };
  web = { ...classes, ...functions, JSON, Object, navigator };
}

export const jsonBlob = () => new web.Blob([TEXT], { type: "application/json" });
export const next = (target, type) =>
  new web.Promise((resolve) => target.addEventListener(type, resolve));

const sleep = (time, value) => new web.Promise((resolve) => web.setTimeout(resolve, time, value));
const post = (path, body) => web.fetch(path, { method: "POST", body });
const textOf = (reply) => reply.then((response) => response.text());

async function viaXhr(method, path, body, accept = "*/*") {
  const xhr = new web.XMLHttpRequest();
  const events = [];
  for (const type of ["loadstart", "load", "error", "abort"])
    xhr.addEventListener(type, () => events.push(type));
  const ended = next(xhr, "loadend");
  xhr.open(method, path);
  xhr.setRequestHeader("accept", accept);
  xhr.send(body);
  await ended;
  return [events.join(), xhr.status, xhr.responseText];
}

const SHARED = {
  "fetch GET": () => textOf(web.fetch("/json/fetch")),
  "fetch with a string": () => textOf(post("/echo/string", TEXT)),
  "fetch with a Blob": () => textOf(post("/echo/blob", jsonBlob())),
  "fetch with a Request": () =>
    textOf(web.fetch(new web.Request("/echo/request", { method: "POST", body: TEXT }))),
  async "fetch with a form"() {
    const form = new web.FormData();
    form.append("field", "value");
    form.append("file", jsonBlob(), "file.json");
    const echoed = await (await post("/echo/form", form)).formData();
    return [echoed.get("field"), await echoed.get("file").text()];
  },

  "an event stream by fetch": () =>
    textOf(web.fetch("/events/fetch", { headers: { accept: "text/event-stream" } })),
  "an event stream by XHR": () => viaXhr("GET", "/events/xhr", null, "text/event-stream"),
  async "an event stream by EventSource"() {
    const source = new web.EventSource("/events/source");
    const [first, last] = await web.Promise.all([next(source, "message"), next(source, "last")]);
    source.close();
    return [first.data, last.data, last.lastEventId];
  },

  "XHR GET": () => viaXhr("GET", "/json/xhr"),
  "XHR with a string": () => viaXhr("POST", "/echo/xhr-string", TEXT),
  "XHR with a Blob": () => viaXhr("POST", "/echo/xhr-blob", jsonBlob()),

  async "a WebSocket"() {
    const socket = new web.WebSocket(`ws://${window.location.host}/socket/plain`);
    await next(socket, "open");
    const messages = [];
    await new web.Promise((resolve) => {
      socket.onmessage = ({ data }) => messages.push(data) === 3 && resolve();
      for (const data of [TEXT, jsonBlob(), "last"]) socket.send(data);
    });
    socket.close(1000);
    const { code } = await next(socket, "close");
    return [messages[0], await messages[1].text(), messages[2], code];
  },

  async "a beacon"() {
    const queued = web.navigator.sendBeacon("/json/beacon", TEXT);
    while ((await textOf(web.fetch("/arrived?path=/json/beacon"))) !== "true") await sleep(20);
    return queued;
  },
};

/** What each probe saw, or how it failed. */
async function runAll(probes) {
  const run = async ([name, probe]) => {
    try {
      return [name, await web.Promise.race([probe(), sleep(PATIENCE, "never finished")])];
    } catch (error) {
      return [name, `threw ${error}`];
    }
  };
  return web.Object.fromEntries(await web.Promise.all(web.Object.entries(probes).map(run)));
}

/** Gives `window.runProbes()`, which also runs the page's `own`, and `window.callTool()`. */
export function offer(own = {}, ready = undefined) {
  const uncaught = [];
  window.onerror = (message) => void uncaught.push(message);
  window.onunhandledrejection = ({ reason }) => void uncaught.push(`${reason}`);

  window.runProbes = async () => {
    await ready;
    return web.JSON.stringify({ shared: await runAll(SHARED), own: await runAll(own), uncaught });
  };

  window.callTool = async (url, name, input) => {
    const params = { name, arguments: input };
    const body = web.JSON.stringify({ jsonrpc: "2.0", id: name, method: "tools/call", params });
    const accept = "application/json, text/event-stream";
    const headers = { "content-type": "application/json", accept };
    return textOf(web.fetch(url, { method: "POST", headers, body }));
  };
}
