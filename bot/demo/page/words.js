// The page's language, which is in its address. Each language has a group of its own.

import { $ } from "./dom.js";

const asked = new URLSearchParams(location.search).get("language") ?? "en";
const { words, languages } = await (await fetch(`words?${new URLSearchParams({ language: asked })}`)).json();

export const language = Object.hasOwn(languages, asked) ? asked : "en";

export const t = (english, values = {}) =>
  (words[english] ?? english).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

document.documentElement.lang = language;
for (const element of document.querySelectorAll("title, body *")) {
  for (const node of element.childNodes) if (node instanceof Text) node.data = t(node.data);
  for (const name of ["aria-label", "title", "placeholder", "alt"]) {
    if (element.hasAttribute(name)) element.setAttribute(name, t(element.getAttribute(name)));
  }
}

// The list has whole names; a phone shows only the globe.
$("#language").append(...Object.entries(languages).map(([code, name]) => new Option(name, code, false, code === language)));
$("#language").onchange = ({ target }) => {
  sessionStorage.removeItem("place");
  location.search = `language=${target.value}`;
};
