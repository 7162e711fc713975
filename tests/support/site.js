// Serves the test pages: `/NAME` runs pages/NAME.js.

import { join } from "node:path";
import { build } from "esbuild";
import { serve } from "./http.js";

const STRICT_POLICY =
  "default-src 'none'; script-src 'self'; connect-src http://127.0.0.1:* ws://127.0.0.1:*; require-trusted-types-for 'script'";

const ISOLATION = new Map([
  ["cross-origin-embedder-policy", "require-corp"],
  ["cross-origin-opener-policy", "same-origin"],
]);

async function bundle(name) {
  const entryPoints = [join(import.meta.dirname, "pages", `${name}.js`)];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
  return outputFiles[0].text;
}

const PAGES = ["accounts", "bare", "hosted", "probes", "replies", "sdk-1", "sdk-2"];
const scripts = {};

/**
 * `?strict` adds a strict content security policy, and `?isolated` cross-origin isolation. `routes`
 * adds handlers by path.
 */
export function startSite(routes = {}) {
  return serve(async (exchange) => {
    const { pathname, searchParams } = exchange.url;
    const { response } = exchange;
    if (routes[pathname]) return routes[pathname](exchange);
    const [name, extension] = pathname.slice(1).split(".");
    if (!PAGES.includes(name)) return response.writeHead(404).end();
    scripts[name] ??= bundle(name);
    if (extension)
      return response
        .writeHead(200, { "content-type": "text/javascript; charset=utf-8" })
        .end(await scripts[name]);
    if (searchParams.has("isolated")) response.setHeaders(ISOLATION);
    if (searchParams.has("strict")) response.setHeader("content-security-policy", STRICT_POLICY);
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.end(
      `<!doctype html><title>Test page</title><body><script src="${pathname}.js"></script>`,
    );
  });
}
