// Angular's zone.js. These probes use callbacks, since a native `await` leaves the zone.

import "zone.js";
import { jsonBlob, offer, TEXT } from "../probes.js";

/** Gives the zone of the callback, and the tasks that an app would have waited for. */
const inZone = (start) => () =>
  new Promise((resolve) => {
    const tasks = [];
    const onScheduleTask = (parent, _current, target, task) => {
      if (task.type === "macroTask") tasks.push(task.source);
      return parent.scheduleTask(target, task);
    };
    Zone.current
      .fork({ name: "app", onScheduleTask })
      .run(() => start(() => resolve([Zone.current.name, ...tasks])));
  });

const viaFetch = (path, body) =>
  inZone((done) =>
    fetch(path, { method: "POST", body })
      .then((response) => response.text())
      .then(done),
  );

const viaXhr = (path, body) =>
  inZone((done) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", path);
    xhr.onload = done;
    xhr.send(body);
  });

offer({
  promise: () => ["__zone_symbol__state" in Promise.resolve(), typeof Promise.withResolvers],
  fetch: viaFetch("/echo/zone-fetch", TEXT),
  fetchBlob: viaFetch("/echo/zone-fetch-blob", jsonBlob()),
  xhr: viaXhr("/echo/zone-xhr", TEXT),
  xhrBlob: viaXhr("/echo/zone-xhr-blob", jsonBlob()),
});
