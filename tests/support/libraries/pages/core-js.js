import "core-js/full";
import { offer } from "../probes.js";

offer({
  loaded: () => "__core-js_shared__" in window,
  fetchByUrl: async () => (await fetch(new URL("/json/url", location.href))).status,
  async fetchWithParameters() {
    const body = new URLSearchParams({ say: "é &" });
    return (await fetch("/echo/parameters", { method: "POST", body })).text();
  },
});
