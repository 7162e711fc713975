// Runs in the page's own world, before any of its scripts. It only recognises agent traffic,
// holds it and releases it: the rules and the settings are in the background.

import { BRIDGE } from "../shared/page-messages.ts";
import { hookApps } from "./apps.ts";
import { hookBeacon } from "./beacon.ts";
import { connect } from "./bridge.ts";
import { hookEventSource } from "./event-source.ts";
import { hookFetch } from "./fetch.ts";
import { hookFrames } from "./frames.ts";
import { heed } from "./hosts.ts";
import type { Realm } from "./natives.ts";
import { hookWebMcp } from "./web-mcp.ts";
import { hookWebSocket } from "./web-socket.ts";
import { hookWebSocketStream } from "./web-socket-stream.ts";
import { hookXhr } from "./xhr.ts";

function hookNetwork(realm: Realm): void {
  hookFetch(realm);
  hookXhr(realm);
  hookBeacon(realm);
  hookEventSource(realm);
  hookWebSocket(realm);
  hookWebSocketStream(realm);
}

if (connect(BRIDGE.offer, heed)) {
  hookNetwork(window);
  hookFrames(hookNetwork);
  hookWebMcp();
  if (window === window.top) hookApps();
}
