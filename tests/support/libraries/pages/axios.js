import axios from "axios";
import { jsonBlob, offer } from "../probes.js";

async function tour(adapter) {
  const client = axios.create({ adapter });
  const controller = new AbortController();
  const aborting = { signal: controller.signal, onDownloadProgress: () => controller.abort() };
  return [
    (await client.post(`/echo/${adapter}/object`, { n: 1 })).data,
    (await client.post(`/echo/${adapter}/blob`, jsonBlob())).data,
    await client.get(`/missing/${adapter}`).catch((error) => error.response.status),
    await client.post(`/endless/${adapter}`, jsonBlob(), aborting).catch((error) => error.code),
  ];
}

/** By XHR only: with fetch it takes a streamed body, which browsers do not send over HTTP/1.1. */
async function uploadProgress(path, body) {
  let last;
  const onUploadProgress = ({ loaded, total }) => {
    last = [loaded, total];
  };
  await axios.post(path, body, { adapter: "xhr", onUploadProgress });
  return last;
}

offer({
  xhr: () => tour("xhr"),
  fetch: () => tour("fetch"),
  progress: () => uploadProgress("/json/progress", { n: 1 }),
  blobProgress: () => uploadProgress("/json/blob-progress", jsonBlob()),
});
