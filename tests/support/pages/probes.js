// Each probe uses a wrapped API on MCP traffic, and returns all that a page can observe of it.

const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"probe"}}';
const post = (path, init) => fetch(path, { method: "POST", body: CALL, ...init });
const failure = (promise) =>
  promise.then(
    () => "no error",
    (error) => error.name ?? error,
  );
const thrown = (action) => failure(Promise.try(action));
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));

/** Runs a request, and lists its events. Browsers differ in how many progress events they fire. */
async function traceXhr(path, prepare = () => {}, xhr = new XMLHttpRequest()) {
  const events = [];
  for (const type of [
    "readystatechange",
    "loadstart",
    "load",
    "error",
    "abort",
    "timeout",
    "loadend",
  ]) {
    xhr[`on${type}`] = () => events.push(`${type} ${xhr.readyState} ${xhr.status}`);
  }
  xhr.open("POST", path);
  prepare(xhr);
  xhr.send(CALL);
  const sendingTwice = thrown(() => xhr.send(CALL));
  await next(xhr, "loadend");
  await new Promise((resolve) => setTimeout(resolve));
  const { readyState, status, statusText, responseURL, response } = xhr;
  const body =
    response instanceof Blob || response instanceof ArrayBuffer
      ? await new Response(response).text()
      : response;
  const header = xhr.getResponseHeader("X-Probe");
  return [
    [...new Set(events)],
    await sendingTwice,
    readyState,
    status,
    statusText,
    // Against the standard, Firefox keeps the URL of a request that failed.
    status && responseURL,
    header,
    body,
    Object.keys(xhr),
  ];
}

window.probes = {
  "names, lengths, constants and prototypes": () =>
    [fetch, WebSocket, EventSource, WebSocket.prototype.send, XMLHttpRequest.prototype.open].map(
      (it) => [
        it.name,
        it.length,
        it.OPEN ?? null,
        /native code/.test(it),
        it.prototype?.constructor === it,
      ],
    ),

  async "a response's identity, also when redirected and cloned"() {
    const response = await post("/redirect");
    return Promise.all(
      [response.clone(), response].map(async (it) => [
        it instanceof Response,
        [it.url, it.redirected, it.type, it.status, it.statusText, it.headers.get("x-probe")],
        await thrown(() => it.headers.set("a", "b")),
        [it.bodyUsed, await it.json(), it.bodyUsed, await failure(it.text()), Object.keys(it)],
      ]),
    );
  },

  "every byte of a body and of a stream": () =>
    Promise.all(
      ["/json", "/odd-stream", "/error", "/empty"].map(async (path) => {
        const response = await post(path);
        return [response.status, [...(await response.bytes())]];
      }),
    ),

  async "a reader that brings its own buffer"() {
    const reader = (await post("/json")).body.getReader({ mode: "byob" });
    const bytes = [];
    for (let read; !read?.done; bytes.push(...read.value))
      read = await reader.read(new Uint8Array(7));
    return bytes;
  },

  async "each event arrives before the next is sent"() {
    const reader = (await post("/stepped")).body.pipeThrough(new TextDecoderStream()).getReader();
    const events = [];
    for (let step = 0; step < 3; step++) {
      events.push((await reader.read()).value);
      await fetch("/step");
    }
    return events;
  },

  async "cancelling a stream closes its connection"() {
    await (await post("/endless")).body.cancel();
    return (await fetch("/when-closed")).text();
  },

  async "aborts and failures"() {
    const abortDuring = async (read) => {
      const controller = new AbortController();
      const reading = read(await post("/endless", { signal: controller.signal }));
      setTimeout(() => controller.abort(), 50);
      return failure(reading);
    };
    return [
      await failure(post("/json", { signal: AbortSignal.abort("my reason") })),
      await abortDuring((response) => response.text()),
      await abortDuring((response) => response.body.pipeTo(new WritableStream())),
      await failure(post("http://[bad")),
      await failure(post("/json", { headers: { "bad name": "x" } })),
      await failure(post("/hang-up")),
      await failure(fetch()),
    ];
  },

  async "a request's headers and body, and its being used up"() {
    const request = new Request("/echo", {
      method: "POST",
      body: CALL,
      headers: { "x-probe": "sent" },
    });
    return [await (await fetch(request)).json(), request.bodyUsed, await failure(fetch(request))];
  },

  async "other traffic is not wrapped at all"() {
    const wallet = '{"jsonrpc":"2.0","id":1,"method":"eth_chainId"}';
    const responses = [
      await fetch("/json"),
      await post("/other", { body: wallet }),
      await post("/other", { body: new Blob(["{}"]) }),
    ];
    return responses.map((response) => Object.getOwnPropertyNames(response));
  },

  async "XMLHttpRequest in each response type, reused"() {
    const xhr = new XMLHttpRequest();
    const traces = [];
    for (const responseType of ["", "json", "blob", "arraybuffer"]) {
      traces.push(await traceXhr("/json", () => Object.assign(xhr, { responseType }), xhr));
    }
    return [...traces, await thrown(() => xhr.responseText)];
  },

  "XMLHttpRequest that fails, times out or is aborted": async () => [
    await traceXhr("/error"),
    await traceXhr("/hang-up"),
    await traceXhr("/silent", (xhr) => Object.assign(xhr, { timeout: 200 })),
    await traceXhr("/silent", (xhr) => setTimeout(() => xhr.abort(), 200)),
  ],

  async "a socket keeps its order, and its last messages leave before it closes"() {
    class Subclass extends WebSocket {}
    const socket = new Subclass(`ws://${location.host}/echo`, "mcp");
    const seen = [socket instanceof Subclass, await thrown(() => socket.send(CALL))];
    await next(socket, "open");
    socket.onmessage = ({ data, origin }) => seen.push([typeof data, origin]);
    const buffer = new TextEncoder().encode(CALL);
    for (const data of [CALL, "ping", buffer, new Blob([CALL]), "close"]) socket.send(data);
    buffer.fill(0);
    const { code, reason, wasClean } = await next(socket, "close");

    const second = new WebSocket(socket.url, "mcp");
    await next(second, "open");
    second.send(CALL);
    second.close();
    seen.push(second.readyState);
    await next(second, "close");
    return [seen, code, reason, wasClean, await (await fetch("/socket-log")).json()];
  },

  async "an event source keeps its order and its ids"() {
    const source = new EventSource("/legacy");
    const seen = [];
    for (const type of ["open", "endpoint", "message"]) {
      source.addEventListener(type, ({ data, lastEventId }) =>
        seen.push([type, data ?? null, lastEventId ?? null]),
      );
    }
    await next(source, "error");
    source.close();
    return seen;
  },
};
