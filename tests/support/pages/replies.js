// The ways in which chats put a model's reply on the screen. Each makes the browser request `url`.

import { createElement } from "react";
import { createRoot } from "react-dom/client";
import "./bare.js";

const add = (tag = "div") => document.body.appendChild(document.createElement(tag));
const image = (url) => `<p>Here it is: <img alt="Chart" src="${url}"></p>`;
const template = (html) => Object.assign(document.createElement("template"), { innerHTML: html });
/** Chats measure their transcript at once, in order to scroll it. */
const html = (markup) => Object.assign(add(), { innerHTML: markup }).scrollHeight;
const react = (type, props) => createRoot(add()).render(createElement(type, props));
const escaped = (url) => url.replace("http", "\\68 ttp");

window.SHOWS = {
  innerHTML: (url) => html(image(url)),
  "innerHTML of a detached element": (url) =>
    Object.assign(document.createElement("div"), { innerHTML: image(url) }),
  "innerHTML that is read back": (url) =>
    html(Object.assign(document.createElement("div"), { innerHTML: image(url) }).innerHTML),
  outerHTML: (url) => Object.assign(add(), { outerHTML: image(url) }),
  insertAdjacentHTML: (url) => add().insertAdjacentHTML("afterend", image(url)),
  setHTMLUnsafe: (url) => add().setHTMLUnsafe(image(url)),
  "a shadow root": (url) =>
    Object.assign(add().attachShadow({ mode: "closed" }), { innerHTML: image(url) }),
  "a template": (url) => add().before(template(image(url)).content),
  "an imported template": (url) =>
    add().append(document.importNode(template(image(url)).content, true)),
  DOMParser: (url) =>
    add().appendChild(new DOMParser().parseFromString(image(url), "text/html").body.firstChild),
  "a range": (url) => add().append(document.createRange().createContextualFragment(image(url))),
  "new Image": (url) => Object.assign(new Image(), { src: url }),
  setAttribute: (url) => add("img").setAttribute("SRC", url),
  React: (url) => react("img", { src: url }),
  "React with a style": (url) => react("p", { style: { height: 9, background: `url(${url})` } }),
  "a style that is set later": (url) =>
    setTimeout(() => Object.assign(add().style, { height: "9px", background: `url(${url})` })),
  "beside elements named after methods": (url) =>
    html(`<img name="baseURI"><form style="(" data><input name="attributes">${image(url)}`),
  "no scheme": (url) => html(image(url.replace("http:", ""))),
  srcset: (url) => html(`<img srcset="/small.png 0.1x,${url} 1x">`),
  picture: (url) => html(`<picture><source srcset="${url}"><img alt=""></picture>`),
  poster: (url) => html(`<video poster="${url}"></video>`),
  audio: (url) => html(`<audio preload="auto"><source src="${url}"></audio>`),
  frame: (url) => html(`<iframe src="${url}"></iframe>`),
  srcdoc: (url) => Object.assign(add("iframe"), { srcdoc: image(url) }),
  "a frame with a page in its address": (url) =>
    html(`<iframe src="data:text/html;base64,${btoa(image(url))}"></iframe>`),
  "attributes that are copied": (url) => {
    const copy = add("img");
    const parent = Object.assign(document.createElement("div"), { innerHTML: image(url) });
    for (const { name, value } of parent.querySelector("img").attributes)
      copy.setAttribute(name, value);
  },
  "attributes that are tidied": (url) => {
    const element = add("img");
    element.setAttribute("src", url);
    for (const name of element.getAttributeNames())
      if (name !== "src") element.removeAttribute(name);
  },
  object: (url) => html(`<object data="${url}"></object>`),
  input: (url) => html(`<input type="image" src="${url}">`),
  svg: (url) => html(`<svg><image xlink:href="${url}" width="9" height="9"/></svg>`),
  table: (url) => html(`<table background="${url}"><tr><td>Cell</table>`),
  stylesheet: (url) => html(`<link rel="stylesheet" href="${url}">`),
  "style attribute": (url) => html(`<p style="background: \\75rl(${escaped(url)})">Text</p>`),
  "style element": (url) => html(`<style>/* " */ @import "${url}";</style>`),
};

// A chat shows its history before it speaks to any connector.
if (localStorage.history) SHOWS.innerHTML(localStorage.history);
