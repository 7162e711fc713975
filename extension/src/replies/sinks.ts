// The ways in which a source gets into a page. The browser may request it in the same instant, so
// each is caught before it happens. A document without a window loads nothing, and is left alone.

import { type Proceed, wrapAccessor, wrapMethod } from "../page/wrap.ts";
import { candidatesIn, forget, PARKED, park, parkedIn, settled, sweep } from "./gate.ts";
import { IN_MARKUP, inert, isSource } from "./sources.ts";

const PROPERTIES: [{ prototype: Element }, ...string[]][] = [
  [HTMLImageElement, "src", "srcset"],
  [HTMLSourceElement, "src", "srcset"],
  [HTMLMediaElement, "src"],
  [HTMLVideoElement, "poster"],
  [HTMLTrackElement, "src"],
  [HTMLIFrameElement, "src", "srcdoc"],
  [HTMLEmbedElement, "src"],
  [HTMLObjectElement, "data"],
  [HTMLInputElement, "src"],
  [HTMLLinkElement, "href", "imageSrcset"],
  [HTMLAnchorElement, "href"],
];
const POSITIONS = {
  beforebegin: "before",
  afterbegin: "prepend",
  beforeend: "append",
  afterend: "after",
} as const;

const isLive = (node: Node) => (node.ownerDocument ?? node) === document;
const canHoldSources = (node: unknown): node is Element | DocumentFragment =>
  (node as Partial<Element> | null)?.querySelectorAll !== undefined;

export function hookAttributes(): void {
  const isParked = (element: Element, name: string, value: unknown) =>
    isSource(element, name) && isLive(element) && park(element, name, String(value));
  const { prototype } = Element;
  wrapMethod(prototype, "setAttribute", (element, [name, value], proceed) => {
    if (!isParked(element, String(name).toLowerCase(), value)) proceed();
    // Libraries that patch one tree into another copy each attribute.
    if (name === PARKED && isLive(element)) sweep([element]);
  });
  wrapMethod(prototype, "setAttributeNS", (element, [, name, value], proceed) => {
    if (!isParked(element, String(name), value)) proceed();
  });
  const parkedAs = (element: Element, name: unknown) =>
    isSource(element, name as string) ? parkedIn(element)[name as string] : undefined;
  wrapMethod(prototype, "getAttribute", (it, [name], proceed) => parkedAs(it, name) ?? proceed());
  wrapMethod(prototype, "hasAttribute", (it, [name], proceed) => !!parkedAs(it, name) || proceed());
  wrapMethod(prototype, "removeAttribute", (element, [name], proceed) => {
    forget(element, String(name).toLowerCase());
    // They also remove each attribute that they did not expect.
    if (name !== PARKED || !isLive(element)) proceed();
  });

  for (const [{ prototype }, ...keys] of PROPERTIES) {
    for (const key of keys) {
      const name = key.toLowerCase();
      wrapAccessor(prototype, key, "set", (element, [value], proceed) => {
        if (!isParked(element, name, value)) proceed();
      });
      wrapAccessor(prototype, key, "get", (it, _args, proceed) => parkedIn(it)[name] ?? proceed());
    }
  }
  // An image without a source would seem to have loaded, and then to be broken.
  const image = HTMLImageElement.prototype;
  wrapAccessor(image, "complete", "get", (it, _args, proceed) => !settled(it) && proceed());
  const onceSettled = (element: Element, _args: unknown[], proceed: Proceed) =>
    settled(element)?.then(() => proceed()) ?? proceed();
  wrapMethod(image, "decode", onceSettled);
  wrapMethod(HTMLMediaElement.prototype, "play", onceSettled);
}

export function hookMarkup(): void {
  for (const prototype of [Element.prototype, ShadowRoot.prototype]) {
    wrapAccessor(prototype, "innerHTML", "set", (parent, [markup], proceed) => {
      const nodes = parsed(parent, markup);
      return nodes ? parent.replaceChildren(...nodes) : proceed();
    });
    for (const method of ["setHTML", "setHTMLUnsafe"] as "setHTMLUnsafe"[]) {
      wrapMethod(prototype, method, (parent, args, proceed) => {
        const nodes = parsed(parent, args[0], (twin) => twin[method](...(args as [string])));
        return nodes ? parent.replaceChildren(...nodes) : proceed();
      });
    }
  }
  wrapAccessor(Element.prototype, "outerHTML", "set", (element, [markup], proceed) => {
    const nodes = parsed(element.parentNode, markup);
    return nodes ? element.replaceWith(...nodes) : proceed();
  });
  wrapMethod(Element.prototype, "insertAdjacentHTML", (element, [where, markup], proceed) => {
    const insert = POSITIONS[String(where).toLowerCase() as keyof typeof POSITIONS];
    const isInside = insert === "prepend" || insert === "append";
    const nodes = parsed(isInside ? element : element.parentNode, markup);
    return nodes ? element[insert](...nodes) : proceed();
  });
  wrapMethod(Range.prototype, "createContextualFragment", (range, [markup], proceed) => {
    const nodes = parsed(range.startContainer, markup);
    if (!nodes) return proceed();
    const fragment = new DocumentFragment();
    fragment.append(...nodes);
    return fragment;
  });
}

/**
 * The nodes that markup gives inside `parent`, with their sources parked. `undefined` if it has
 * none to park. It is never written out again, which could undo what a sanitiser did.
 */
function parsed(
  parent: Node | null,
  markup: unknown,
  fill: (twin: Element) => unknown = (twin) => Reflect.set(twin, "innerHTML", markup),
): Node[] | undefined {
  if (!parent || !isLive(parent) || !IN_MARKUP.test(String(markup))) return undefined;
  const { namespaceURI = null, localName } = parent as Partial<Element>;
  const twin = localName
    ? inert.createElementNS(namespaceURI, localName)
    : inert.createElement("div");
  fill(twin);
  return sweep(candidatesIn(twin).filter((it) => it !== twin)) ? [...twin.childNodes] : undefined;
}

/** Nodes from a template or a parser load when they change document, and styles when they show. */
export function hookInsertion(): void {
  const hook = (owners: { prototype: object }[], methods: string[], count?: number) => {
    for (const { prototype } of owners as { prototype: Node & Record<string, unknown> }[]) {
      for (const method of methods) {
        wrapMethod(prototype, method, (target, args, proceed) => {
          for (const node of isLive(target) ? args.slice(0, count).filter(canHoldSources) : [])
            if (target.isConnected || !isLive(node)) sweep(candidatesIn(node));
          return proceed();
        });
      }
    }
  };
  hook([Node], ["appendChild", "insertBefore", "replaceChild"], 1);
  hook([Element, DocumentFragment], ["append", "prepend", "replaceChildren"]);
  hook([Element, CharacterData], ["before", "after", "replaceWith"]);
  hook([Element], ["insertAdjacentElement"]);
  hook([Document], ["adoptNode"]);
  wrapMethod(Range.prototype, "insertNode", (range, [node], proceed) => {
    if (isLive(range.startContainer) && canHoldSources(node)) sweep(candidatesIn(node));
    return proceed();
  });
  wrapMethod(Document.prototype, "importNode", (target, [node, ...rest], proceed) => {
    if (!isLive(target) || !canHoldSources(node) || candidatesIn(node).length === 0)
      return proceed();
    // The original is a template that the page will use again.
    const copy = inert.importNode(node, true);
    return sweep(candidatesIn(copy)) ? proceed([copy, ...rest]) : proceed();
  });
}

/** A style's properties cannot be hooked. They load with the next layout, and this comes first. */
export function watchDocument(): void {
  const observer = new MutationObserver((records) => {
    const targets = [...new Set(records.map(({ target }) => target as Element))];
    const mayLoad = (it: Element) =>
      it.localName === "style" || it.getAttribute?.("style")?.includes("(");
    sweep(targets.filter(mayLoad));
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
}
