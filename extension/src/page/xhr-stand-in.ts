// An XMLHttpRequest shows its response before any script can step in. So an MCP request travels
// by fetch, and this plays the request's states and events to the page as the standard orders them.

import type { Bytes } from "../shared/splitter.ts";
import { dispatch, parse } from "./natives.ts";
import { shadow } from "./wrap.ts";

const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = XMLHttpRequest;

export class XhrStandIn {
  readonly #xhr: XMLHttpRequest;
  readonly #controller = new AbortController();
  readonly #unshadow: () => void;
  readonly #chunks: Bytes[] = [];
  #state: number = OPENED;
  #response: Response | undefined;
  #text = "";
  #loaded = 0;
  #value: unknown = null;
  #timer: number | undefined;
  #uploading = false;

  constructor(xhr: XMLHttpRequest) {
    this.#xhr = xhr;
    this.#unshadow = shadow(xhr, this.#members());
    if (xhr.timeout > 0) this.#timer = setTimeout(() => this.#fail("timeout"), xhr.timeout);
  }

  get hasEnded(): boolean {
    return this.#controller.signal.aborted;
  }

  /** Gives the object back to the browser, without an event. */
  withdraw(): void {
    this.#end();
    this.#unshadow();
  }

  async run(send: (signal: AbortSignal) => Promise<Response>, uploadSize?: number): Promise<void> {
    const { signal } = this.#controller;
    // Any listener may abort or reopen the request, and nothing more may happen to it then.
    const step = (action: () => void) => {
      signal.throwIfAborted();
      action();
    };
    try {
      this.#uploading = uploadSize !== undefined;
      this.#progress(this.#xhr, "loadstart");
      if (this.#uploading) step(() => this.#progress(this.#xhr.upload, "loadstart", 0, uploadSize));
      const response = await send(signal);
      if (this.#uploading) step(() => this.#endUpload(["progress", "load"], uploadSize));
      step(() => {
        this.#response = response;
        this.#enter(HEADERS_RECEIVED);
      });
      const total = Number(response.headers.get("content-length"));
      const decoder = new TextDecoder();
      const reader = response.body?.getReader();
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        this.#chunks.push(chunk.value);
        this.#loaded += chunk.value.length;
        this.#text += decoder.decode(chunk.value, { stream: true });
        step(() => this.#enter(LOADING));
        step(() => this.#progress(this.#xhr, "progress", this.#loaded, total));
      }
      this.#text += decoder.decode();
      this.#value = await this.#typedValue();
      step(() => this.#finish("load", this.#loaded, total));
    } catch {
      this.#fail("error");
    }
  }

  #members(): object {
    const self = this;
    const isText = () => ["", "text"].includes(self.#xhr.responseType);
    const refuse = (): never => {
      throw new DOMException("The object is in an invalid state.", "InvalidStateError");
    };
    return {
      get readyState() {
        return self.#state;
      },
      get status() {
        return self.#response?.status ?? 0;
      },
      get statusText() {
        return self.#response?.statusText ?? "";
      },
      get responseURL() {
        return self.#response?.url ?? "";
      },
      get responseText() {
        return isText() ? self.#text : refuse();
      },
      get response() {
        return isText() ? self.#text : self.#value;
      },
      getResponseHeader: (name: string) => self.#response?.headers.get(name) ?? null,
      getAllResponseHeaders: () =>
        [...(self.#response?.headers ?? [])]
          .map(([name, value]) => `${name}: ${value}\r\n`)
          .join(""),
      abort: () => self.#abort(),
      send: refuse,
      setRequestHeader: refuse,
    };
  }

  async #typedValue(): Promise<unknown> {
    const type = this.#response?.headers.get("content-type")?.split(";")[0] ?? "";
    switch (this.#xhr.responseType) {
      case "blob":
        return new Blob(this.#chunks, { type });
      case "arraybuffer":
        return new Blob(this.#chunks).arrayBuffer();
      case "json":
        return Promise.resolve(this.#text)
          .then(parse)
          .catch(() => null);
      default:
        return null;
    }
  }

  #abort(): void {
    this.#fail("abort");
    this.#forgetResponse();
    this.#state = UNSENT;
  }

  #fail(type: "abort" | "error" | "timeout"): void {
    if (this.hasEnded) return;
    this.#forgetResponse();
    this.#finish(type);
  }

  #finish(type: string, loaded = 0, total = 0): void {
    this.#end();
    this.#enter(DONE);
    if (this.#uploading) this.#endUpload([type]);
    this.#progress(this.#xhr, type, loaded, total);
    this.#progress(this.#xhr, "loadend", loaded, total);
  }

  #endUpload(types: string[], size = 0): void {
    this.#uploading = false;
    for (const type of [...types, "loadend"]) this.#progress(this.#xhr.upload, type, size, size);
  }

  #end(): void {
    clearTimeout(this.#timer);
    this.#controller.abort();
  }

  #forgetResponse(): void {
    this.#response = undefined;
    this.#text = "";
    this.#value = null;
  }

  #enter(state: number): void {
    this.#state = state;
    dispatch(this.#xhr, new Event("readystatechange"));
  }

  #progress(target: EventTarget, type: string, loaded = 0, total = 0): void {
    dispatch(target, new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 }));
  }
}
