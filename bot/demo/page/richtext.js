// Telegram's text and entities as elements. Both count in UTF-16 units.

import { el } from "./dom.js";
import { formatTime } from "./times.js";

const TAGS = {
  bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code", pre: "pre",
  blockquote: "blockquote", expandable_blockquote: "blockquote",
};

export function richText({ text, entities }, actions) {
  const pending = entities.toSorted((a, b) => a.offset - b.offset || b.length - a.length);

  function between(start, end) {
    const nodes = [];
    while (pending.length && pending[0].offset < end) {
      const entity = pending.shift();
      const from = Math.max(start, entity.offset);
      const to = Math.max(from, Math.min(end, entity.offset + entity.length));
      nodes.push(text.slice(start, from), wrap(entity, between(from, to), actions));
      start = to;
    }
    return [...nodes, text.slice(start, end)];
  }

  return between(0, text.length);
}

function wrap(entity, children, actions) {
  const element = el(TAGS[entity.type] ?? "span", { className: entity.type }, ...children);
  const onClick = (action) => {
    element.onclick = (event) => {
      if (element.closest("code, pre") && entity.type === "bot_command") return;
      event.stopPropagation();
      action();
    };
  };
  switch (entity.type) {
    case "bot_command":
      onClick(() => actions.command(element.textContent));
      break;
    case "text_link":
      onClick(() => actions.follow(entity.url));
      break;
    case "code":
      onClick(() => actions.copy(element.textContent));
      break;
    case "spoiler":
    case "expandable_blockquote":
      onClick(() => element.classList.toggle("open"));
      break;
    case "date_time":
      if (entity.date_time_format) {
        Object.assign(element.dataset, { unix: entity.unix_time, format: entity.date_time_format });
      }
  }
  return element;
}

export function refreshTimes(now) {
  for (const element of document.querySelectorAll("[data-unix]")) {
    const text = formatTime(Number(element.dataset.unix), element.dataset.format, now);
    if (element.textContent !== text) element.textContent = text;
  }
}
