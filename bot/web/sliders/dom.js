export const $ = (selector) => document.querySelector(selector);

/** Builds an element. Strings become text nodes, so nobody's words become markup. */
export function el(tag, attributes, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** A sentence from the bot as a list of its parts, with each {name} replaced by its value. */
export const fill = (sentence, values) =>
  sentence.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? values[part] : part));
