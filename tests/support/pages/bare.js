// MCP by hand, through each browser API and body type that no SDK uses.

const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
const encode = (text) => new TextEncoder().encode(text);

/** The messages in a JSON body or an event stream. */
function messagesIn(text) {
  if (/^[[{]/.test(text)) return [JSON.parse(text)].flat();
  return [...text.matchAll(/^data: (.+)$/gm)].flatMap(([, data]) => JSON.parse(data));
}

function viaFetch(toBody, send = (url, init) => fetch(url, init)) {
  return async (url) => async (text) => {
    const response = await send(url, {
      method: "POST",
      headers: HEADERS,
      body: await toBody(text),
    });
    return messagesIn(await response.text());
  };
}

function viaXhr(toBody) {
  return async (url) => (text) =>
    new Promise((resolve, reject) => {
      const xhr = new XMLHttpRequest();
      xhr.open("POST", url);
      for (const header of Object.entries(HEADERS)) xhr.setRequestHeader(...header);
      xhr.onload = () => resolve(messagesIn(xhr.responseText));
      xhr.onerror = reject;
      xhr.send(toBody(text));
    });
}

/** Sends a text, and gathers as many replies as it has requests. */
function gathering(source, send) {
  return (text) =>
    new Promise((resolve) => {
      const replies = [];
      source.onmessage = ({ data }) => {
        replies.push(...messagesIn(data));
        if (replies.length === messagesIn(text).length) resolve(replies);
      };
      send(text);
    });
}

const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));

function viaSocket(toData) {
  return async (url) => {
    const socket = new WebSocket(url.replace("http", "ws").replace(/mcp$/, "ws"));
    await next(socket, "open");
    return gathering(socket, (text) => socket.send(toData(text)));
  };
}

async function viaSocketStream(url) {
  const socket = new WebSocketStream(url.replace("http", "ws").replace(/mcp$/, "ws"));
  const { readable, writable } = await socket.opened;
  const [source, writer] = [{}, writable.getWriter()];
  readable.pipeTo(new WritableStream({ write: (data) => source.onmessage({ data }) }));
  return gathering(source, (text) => writer.write(text));
}

/** Takes `fetch` from a frame before that has loaded, and so before it has a hook of its own. */
function viaLoadingFrame(url) {
  const frame = Object.assign(document.createElement("iframe"), { src: "/bare" });
  const { fetch } = document.body.appendChild(frame).contentWindow;
  return viaFetch(String, (url, init) => fetch(url, init))(url);
}

const gzip = (text) =>
  new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();

async function viaEventSource(url) {
  const source = new EventSource(url.replace(/mcp$/, "sse"));
  const endpoint = new URL((await next(source, "endpoint")).data, url);
  return gathering(source, (body) => fetch(endpoint, { method: "POST", headers: HEADERS, body }));
}

const WAYS = {
  "fetch with a string": viaFetch(String),
  "fetch with a typed array": viaFetch(encode),
  "fetch with an ArrayBuffer": viaFetch((text) => encode(text).buffer),
  "fetch with a Blob": viaFetch((text) => new Blob([text])),
  "fetch with a Request": viaFetch(String, (url, init) => fetch(new Request(url, init))),
  "fetch with a stream": viaFetch(
    (text) => new Blob([text]).stream(),
    (url, init) => fetch(url, { ...init, duplex: "half" }),
  ),
  "fetch with gzip": viaFetch(gzip, (url, init) =>
    fetch(url, { ...init, headers: { ...HEADERS, "content-encoding": "gzip" } }),
  ),
  "fetch from a loading frame": viaLoadingFrame,
  "XMLHttpRequest with a string": viaXhr(String),
  "XMLHttpRequest with a Blob": viaXhr((text) => new Blob([text])),
  EventSource: viaEventSource,
  "WebSocket with text": viaSocket(String),
  "WebSocket with bytes": viaSocket(encode),
  "WebSocket with a Blob": viaSocket((text) => new Blob([text])),
  WebSocketStream: viaSocketStream,
};

let lastId = 0;
window.request = (method, params) => ({ jsonrpc: "2.0", id: ++lastId, method, params });
window.toolCall = (name, input = {}) => window.request("tools/call", { name, arguments: input });

/** Gives `window.send(message)`, which resolves to the replies. */
window.use = async (way, url) => {
  const send = await WAYS[way](url);
  window.send = (message) => send(typeof message === "string" ? message : JSON.stringify(message));
};
