// A frame or a window that is still loading has no hook of its own yet, and its opener can already
// take its `fetch`. So the opener lends it one, which its own replaces when it comes.

import { type Realm, unwrapped } from "./natives.ts";
import { wrapAccessor, wrapMethod } from "./wrap.ts";

const seen = new WeakSet<Document>();

export function hookFrames(hook: (realm: Realm) => void): void {
  const lend = (document: Document | null | undefined) => {
    if (!document || seen.has(document)) return;
    seen.add(document);
    const realm = document.URL === "about:blank" ? document.defaultView : null;
    if (realm && unwrapped(realm.fetch) === realm.fetch) hook(realm);
  };
  const { prototype } = HTMLIFrameElement;
  wrapAccessor(prototype, "contentDocument", "get", (_frame, _args, proceed) => {
    const document = proceed() as Document | null;
    lend(document);
    return document;
  });
  // A frame of another origin has no document to give, where its window would throw.
  wrapAccessor(prototype, "contentWindow", "get", (frame, _args, proceed) => {
    lend(frame.contentDocument);
    return proceed();
  });
  wrapMethod(window, "open", (_self, _args, proceed) => {
    const opened = proceed() as Window | null;
    lend(opened?.document);
    return opened;
  });
}
