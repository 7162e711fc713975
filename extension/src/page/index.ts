// Runs in the page's own world, before any of its scripts. It only recognises agent traffic,
// holds it and releases it: the rules and the settings are in the background.

import { hookApps } from "./apps.ts";
import { connect } from "./bridge.ts";
import { hookEventSource } from "./event-source.ts";
import { hookFetch } from "./fetch.ts";
import { hookWebMcp } from "./web-mcp.ts";
import { hookWebSocket } from "./web-socket.ts";
import { hookXhr } from "./xhr.ts";

if (connect()) {
  hookFetch();
  hookXhr();
  hookEventSource();
  hookWebSocket();
  hookWebMcp();
  if (window === window.top) hookApps();
}
