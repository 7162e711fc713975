// Which parts of an element make the browser request an address, and which addresses those are.

import { attempt } from "../page/natives.ts";

/** Stands for the text of a style element, among the names of attributes. */
export const SHEET = "#text";

const URLS = ["src", "href", "poster", "data", "background"];
const LISTS = ["srcset", "imagesrcset"];
const PAINTS = ["fill", "stroke", "filter", "mask", "clip-path", "cursor"];
const STYLES = ["style", ...PAINTS, "marker-start", "marker-mid", "marker-end"];
const OTHERS = ["srcdoc", "content"];
const NAMES = new Set([...URLS, "xlink:href", ...LISTS, ...STYLES, ...OTHERS]);

/** Finds each element that has any of them. Most styles and paints name nothing. */
export const SELECTOR = [
  ...[...URLS, ...LISTS, ...OTHERS].map((name) => `[*|${name}]`),
  ...STYLES.map((name) => `[${name}*="("]`),
  "style",
].join();

/** Markup without any of these requests nothing. */
export const IN_MARKUP = new RegExp(`(${[...NAMES].join("|")})\\s*=|<style`, "i");

const CSS_MAY_LOAD = /url|image-set|@import|\\/i;
const CSS_ESCAPE = /\\([\da-f]{1,6})\s?|\\(.)/gis;
const CSS_URL = /url\(\s*([^"'\s][^)]*)/gi;
/** Every quotation mark is taken to open a string, so that one in a comment hides nothing. */
const CSS_STRING = /"(?=([^"]*))|'(?=([^']*))/g;
const REFRESH_DELAY = /^[^a-z/\\]*(url\s*=\s*)?["']?/i;
const DATA_URL = /^data:([^,]*),(.*)/;
const INNER_URL = /https?(:|%3a)/i;

export const inert = document.implementation.createHTMLDocument("");

export function isLink({ localName }: Element): boolean {
  return localName === "a" || localName === "area";
}

/** A script that the model could write needs no image, and a custom element loads nothing itself. */
export function isSource({ localName }: Element, name: string): boolean {
  return (
    NAMES.has(name) && localName !== "script" && (name === "style" || !localName.includes("-"))
  );
}

/** An element's sources, as pairs of name and value. */
export function sourcesOf(element: Element): [string, string][] {
  const attributes = [...element.attributes].filter(({ name }) => isSource(element, name));
  const sources = attributes.map(({ name, value }): [string, string] => [name, value]);
  return element.localName === "style" ? [...sources, [SHEET, element.textContent]] : sources;
}

/** The addresses in a source that lead away from this site, if only through its image proxy. */
export function addressesIn(element: Element, name: string, value: string): string[] {
  // An element with the name "baseURI" would stand in for the document's own property.
  const base: string = Reflect.get(Node.prototype, "baseURI", document);
  return written(element, name, value).flatMap((text) => {
    const url = URL.parse(text, base);
    const leaves = url && (url.origin !== origin || INNER_URL.test(url.search));
    return leaves && url.protocol.startsWith("http") ? url.href : [];
  });
}

function written(element: Element, name: string, value: string): string[] {
  if (name === SHEET || STYLES.includes(name)) return CSS_MAY_LOAD.test(value) ? inCss(value) : [];
  if (LISTS.includes(name)) return value.split(/\s+/).map((it) => it.replace(/^[^/]*,|,+$/g, ""));
  if (name === "srcdoc") return attempt(() => inMarkup(value)) ?? [];
  if (name !== "content") return [value, ...(attempt(() => inData(element, value)) ?? [])];
  const refreshes = element.getAttribute("http-equiv")?.toLowerCase() === "refresh";
  return refreshes ? [value.replace(REFRESH_DELAY, "")] : [];
}

function inCss(css: string): string[] {
  const plain = css.replace(CSS_ESCAPE, (_, hex: string | undefined, other: string) => {
    const code = hex ? Math.min(Number.parseInt(hex, 16), 0x10ffff) : other.charCodeAt(0);
    const character = String.fromCodePoint(code);
    // Escaped, these are part of an address and do not end it.
    return `"')`.includes(character) ? `%${code.toString(16)}` : character;
  });
  const found = [...plain.matchAll(CSS_URL), ...plain.matchAll(CSS_STRING)];
  return found.map(([, first, second]) => first ?? second ?? "");
}

/** A `data:` address can hold a whole page or style sheet. */
function inData(element: Element, value: string): string[] {
  const [, type = "", encoded = ""] = DATA_URL.exec(URL.parse(value)?.href ?? "") ?? [];
  if (!/html|xml|css/i.test(type) || element.localName === "img") return [];
  // As bytes, an escape that is no UTF-8 hides nothing.
  const bytes = encoded.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const text = /;\s*base64\s*$/i.test(type) ? atob(bytes) : bytes;
  return /css/i.test(type) ? inCss(text) : inMarkup(text);
}

/** What is left of a style attribute without the declarations that load anything. */
export function withoutAddresses(css: string): string {
  const twin = inert.createElement("p");
  const loads = (value: string) => addressesIn(twin, "style", value).length > 0;
  twin.style.cssText = css;
  for (const name of [...twin.style])
    if (loads(twin.style.getPropertyValue(name))) twin.style.removeProperty(name);
  return loads(twin.style.cssText) ? "" : twin.style.cssText;
}

function inMarkup(markup: string): string[] {
  const root = inert.createElement("html");
  root.innerHTML = markup;
  const elements = [...root.querySelectorAll(SELECTOR)].filter((it) => !isLink(it));
  return elements.flatMap((it) => sourcesOf(it).flatMap((source) => written(it, ...source)));
}
