// Requests that are left to the browser to send. A beacon is answered before it is sent, so one
// that carries MCP can wait for its verdict. One that is fetched later cannot, and is reported.

import type { Sample } from "../shared/sample.ts";
import { copyOf, isBlob } from "./body.ts";
import { Connection } from "./connection.ts";
import type { Realm } from "./natives.ts";
import { Outgoing } from "./outgoing.ts";
import { wrapMethod } from "./wrap.ts";

export function hookBeacon(realm: Realm & { fetchLater?: unknown }): void {
  wrapMethod(realm, "fetchLater", (_self, [url, init], proceed) => {
    const { body, headers } = (init ?? {}) as RequestInit;
    const deferred = proceed();
    if (body) new Outgoing(String(url), () => headers).reportIfMcp(body);
    return deferred;
  });
  wrapMethod(realm.Navigator.prototype, "sendBeacon", (_self, [url, body], proceed) => {
    const outgoing = new Outgoing(String(url), () => undefined);
    const atHand = outgoing.sampleAtHand(body);
    const type = isBlob(body) ? body.type : "";
    // Any other beacon may be the last act of a closing page.
    if (atHand ? outgoing.mcpPayload(atHand) === undefined : !outgoing.isMcpPeer()) {
      if (!atHand && outgoing.mayBeJson(type)) outgoing.reportIfMcp(body);
      return proceed();
    }
    const [copy, connection] = [copyOf(body), new Connection(outgoing.url)];
    const send = async (sample: Sample) => {
      const payload = outgoing.mcpPayload(sample);
      const delivery = payload === undefined ? undefined : await connection.judge("sent", payload);
      if (delivery?.type !== "changed") proceed([url, copy]);
      else if (delivery.text !== null) proceed([url, new Blob([delivery.text], { type })]);
    };
    void (atHand ? send(atHand) : outgoing.sample(body).then(send));
    return true;
  });
}
