export const $ = (selector) => document.querySelector(selector);

/** Builds an element. Strings become text nodes, so nobody's words become markup. */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const drawn = new WeakMap();

/** Redraws an element's children only when the data they show has changed. */
export function redraw(element, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren(...children().filter(Boolean));
}

let toastTimer;

export function toast(text, milliseconds = 4000) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), milliseconds);
}
