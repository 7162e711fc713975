// Parks a source until the engine has judged its addresses. It is parked in an attribute, so that
// it lives through whatever the page does meanwhile to copy or serialise its element.

import { inquire, post } from "../page/bridge.ts";
import { apply, attempt, listen, parse, stringify } from "../page/natives.ts";
import type { FromPage } from "../shared/page-messages.ts";
import { FAILED } from "../shared/verdict.ts";
import { addressesIn, isLink, SELECTOR, SHEET, sourcesOf, withoutAddresses } from "./sources.ts";

/** A model that knew this name could have any attribute set, behind the chat's sanitiser. */
export const PARKED = `data-trifence-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
const CANDIDATES = `${SELECTOR},[${PARKED}]`;
const MAX_REMEMBERED = 10_000;

const { getAttribute, setAttribute, setAttributeNS, removeAttribute } = Element.prototype;

/** By address. A promise is one that the engine has yet to answer for, or has refused. */
const verdicts = new Map<string, true | Promise<boolean>>();
const links = new Set<string>();
const withheld = new Set<Element>();
const waits = new WeakMap<Element, Promise<void>>();
/** The hook for traffic counts upwards on the same port. */
let lastId = 0;

/** Says whether the source has been parked, and so must not be set. */
export function park(element: Element, name: string, value: string): boolean {
  const addresses = addressesIn(element, name, value);
  if (isLink(element) && name.endsWith("href")) addresses.splice(0).forEach(showLink);
  if (addresses.every(hasPassed)) return forget(element, name);
  keep(element, { ...parkedIn(element), [name]: value });
  if (name === "style") apply(setAttribute, element, [name, withoutAddresses(value)]);
  // A frame without its source loads an empty page, and the page must not take that for its own.
  if (element.localName === "iframe") listen(element, "load", muteIfParked);
  settle(element);
  return true;
}

/** Parks what these elements have set already. Says whether there was any. */
export function sweep(elements: Element[]): boolean {
  // A form's fields can stand in for its methods, and one such form must not spare the rest.
  return elements.map((element) => attempt(() => sweepOne(element))).includes(true);
}

function sweepOne(element: Element): boolean {
  const sources = sourcesOf(element).filter(([name, value]) => {
    const isParked = name in parkedIn(element);
    return (
      !(isParked && addressesIn(element, name, value).every(hasPassed)) &&
      park(element, name, value)
    );
  });
  for (const [name] of sources) {
    if (name === SHEET) element.textContent = "";
    else if (name !== "style") apply(removeAttribute, element, [name]);
  }
  if (sources.length === 0 && hasParked(element)) settle(element);
  return sources.length > 0;
}

export function candidatesIn(root: Element | DocumentFragment): Element[] {
  const own = "matches" in root && root.matches(CANDIDATES) ? [root] : [];
  return root.firstElementChild ? [...own, ...root.querySelectorAll(CANDIDATES)] : own;
}

export function parkedIn(element: Element): Record<string, string> {
  const parked = apply(getAttribute, element, [PARKED]);
  return parked === null ? {} : parse(parked);
}

/** Resolves once the engine has answered for all that an element has parked. */
export function settled(element: Element): Promise<void> | undefined {
  return hasParked(element) ? waits.get(element) : undefined;
}

/** The page has taken a source back, or set one that needs no verdict. */
export function forget(element: Element, name: string): false {
  if (!hasParked(element)) return false;
  const { [name]: _, ...rest } = parkedIn(element);
  keep(element, rest);
  return false;
}

/** Puts what was withheld to the engine again, now that the user has allowed some of it. */
export function askAgain(): void {
  for (const [address, verdict] of verdicts) if (verdict !== true) verdicts.delete(address);
  const elements = [...withheld];
  withheld.clear();
  elements.filter((element) => element.isConnected).forEach(settle);
}

function settle(element: Element): void {
  const sources = Object.entries(parkedIn(element)).map(async ([name, value]) => {
    const passes = await Promise.all(addressesIn(element, name, value).map(verdictOn));
    if (parkedIn(element)[name] !== value) return;
    if (passes.includes(false)) withheld.add(element);
    else attempt(() => restore(element, name, value));
  });
  waits.set(element, Promise.all(sources).then());
}

function restore(element: Element, name: string, value: string): void {
  forget(element, name);
  if (name === SHEET) element.prepend(value);
  else if (name === "xlink:href")
    apply(setAttributeNS, element, ["http://www.w3.org/1999/xlink", name, value]);
  else {
    // The page may have gone on styling the element.
    const now = name === "style" ? apply(getAttribute, element, [name]) : null;
    const isChanged = now && now !== withoutAddresses(value);
    apply(setAttribute, element, [name, isChanged ? `${value};${now}` : value]);
  }
  const player = element.localName === "source" ? element.parentElement : null;
  if (player instanceof HTMLMediaElement && !player.currentSrc) player.load();
}

function keep(element: Element, sources: Record<string, string>): void {
  if (Object.keys(sources).length > 0) apply(setAttribute, element, [PARKED, stringify(sources)]);
  else apply(removeAttribute, element, [PARKED]);
}

function hasParked(element: Element): boolean {
  return apply(getAttribute, element, [PARKED]) !== null;
}

function hasPassed(address: string): boolean {
  return verdicts.get(address) === true;
}

function verdictOn(url: string): true | Promise<boolean> {
  const known = verdicts.get(url);
  if (known) return known;
  if (verdicts.size > MAX_REMEMBERED) verdicts.clear();
  const verdict = inquire(question(url, false), FAILED).verdict.then(({ type }) => {
    if (type !== "changed") verdicts.set(url, true);
    return type !== "changed";
  });
  verdicts.set(url, verdict);
  return verdict;
}

/** A link waits for a click, so it is only shown to the engine. */
function showLink(url: string): void {
  if (links.size > MAX_REMEMBERED) links.clear();
  if (!links.has(url)) post(question(url, true));
  links.add(url);
}

function question(url: string, isLink: boolean): FromPage & { type: "address" } {
  return { type: "address", id: --lastId, address: { url, isLink } };
}

function muteIfParked(event: Event): void {
  if (hasParked(event.target as Element)) event.stopImmediatePropagation();
}
