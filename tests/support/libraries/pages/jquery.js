import $ from "jquery";
import { jsonBlob, offer } from "../probes.js";

const raw = { method: "POST", processData: false, contentType: false };

offer({
  get: () => $.getJSON("/json/jquery"),
  form: () => $.post("/echo/jquery-form", { n: [1, 2] }),
  blob: () => $.ajax("/echo/jquery-blob", { ...raw, data: jsonBlob() }),
  synchronous: () =>
    $.ajax("/echo/jquery-synchronous", { ...raw, data: jsonBlob(), async: false }).responseJSON,
  missing: () => $.get("/missing/jquery").catch((xhr, status) => [xhr.status, status]),
});
