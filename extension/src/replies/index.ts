// Runs in the page's own world, and only where there is an agent. A model that writes an image into
// its reply makes the chat request that address, so each one waits here for the engine's verdict.

import { connect } from "../page/bridge.ts";
import { BRIDGE } from "../shared/page-messages.ts";
import { askAgain } from "./gate.ts";
import { hookAttributes, hookInsertion, hookMarkup, watchDocument } from "./sinks.ts";

if (connect(BRIDGE.repliesOffer, ({ type }) => type === "retry" && askAgain())) {
  hookAttributes();
  hookMarkup();
  hookInsertion();
  watchDocument();
}
