// Mock Service Worker answers some requests in the page, and passes the others on.

import { HttpResponse, http } from "msw";
import { setupWorker } from "msw/browser";
import { jsonBlob, next, offer } from "../probes.js";

const worker = setupWorker(
  http.post("/mocked", async ({ request }) => HttpResponse.text(`Mocked ${await request.text()}`)),
);

const probes = {
  controller: () => new URL(navigator.serviceWorker.controller.scriptURL).pathname,
  fetch: async () => (await fetch("/mocked", { method: "POST", body: jsonBlob() })).text(),
  async xhr() {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", "/mocked");
    xhr.send(jsonBlob());
    await next(xhr, "loadend");
    return xhr.responseText;
  },
};

offer(probes, worker.start({ quiet: true, onUnhandledFrame: "bypass" }));
