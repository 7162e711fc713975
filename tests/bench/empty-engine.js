// Stands in for the engine's bindings, to show what carrying traffic and starting cost without it.

export default () => WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));

export function __wbg_reset_state() {}

export class Engine {
  load() {}
  collectorUrl() {}
  nextDeadline() {}
  hasAgent = () => true;
  sitesWithWithheldImages = () => [];
  closeTab = () => [];
  overview = (place) => ({ place, reports: [], badge: 0 });
  inspect = (_place, ticket) => [{ type: "deliver", ticket, delivery: { type: "unchanged" } }];
}
