import type { HostConnection } from "./hosts.ts";
import { listen, stringify } from "./natives.ts";

const EVENTS = ["readystatechange", "progress"];

/** Shows the engine a response as it grows, and leaves it to the browser. Returns a way to stop. */
export function observeXhr(xhr: XMLHttpRequest, host: HostConnection): () => void {
  let shown = 0;
  const stop = () => {
    for (const type of EVENTS) xhr.removeEventListener(type, look, true);
  };
  const look = () => {
    if (xhr.readyState < xhr.LOADING || xhr.status !== 200) return;
    const isDone = xhr.readyState === xhr.DONE;
    const text: string =
      xhr.responseType === "json" && isDone
        ? stringify(xhr.response)
        : typeof xhr.response === "string"
          ? xhr.response
          : "";
    host.describeReply(xhr.getResponseHeader("content-type"));
    if (text.length > shown) host.showChunk(text.slice(shown));
    shown = text.length;
    if (!isDone) return;
    host.tell("hostEnd", "");
    stop();
  };
  if (host.route.readsReplies) for (const type of EVENTS) listen(xhr, type, look);
  return stop;
}
