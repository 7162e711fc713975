import Bluebird from "bluebird";
import { jsonBlob, offer } from "../probes.js";

const NativePromise = Promise;
window.Promise = Bluebird;

offer({
  map: () =>
    Promise.map(["/json/one", "/json/two"], (path) => fetch(path)).map(({ status }) => status),
  async fetchGivesNativePromise() {
    const reply = fetch("/echo/bluebird", { method: "POST", body: jsonBlob() });
    await reply;
    return reply instanceof NativePromise;
  },
});
