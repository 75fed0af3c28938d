// The transcript: bubbles, their buttons, and keeping the newest in view.

import { $, el, redraw } from "./dom.js";
import { refreshTimes, richText } from "./richtext.js";
import { clockTime, day } from "./times.js";
import { t } from "./words.js";

const rows = new Map();

export function clearMessages() {
  rows.clear();
  $("#messages").replaceChildren();
}

/** A chat opens at its first unread message, and then follows new ones unless scrolled back. */
export function drawMessages(chat, lastRead, now, actions) {
  const scroller = $("#scroller");
  const firstUnread = !rows.size && chat.messages.find((message) => message.id > lastRead);
  const height = scroller.scrollHeight;
  const following = height - scroller.scrollTop - scroller.clientHeight < 80;
  const shown = chat.messages.length ? chat.messages : [{ id: 0, about: chat.about }];
  const ids = new Set(shown.map((message) => message.id));
  for (const [id, row] of rows) if (!ids.has(id) && rows.delete(id)) row.remove();
  shown.forEach((message, index) => {
    if (!rows.has(message.id)) rows.set(message.id, $("#messages").appendChild(el("div", {})));
    const newDay = !index || day(shown[index - 1].date) !== day(message.date);
    redraw(rows.get(message.id), message, () =>
      message.id
        ? [newDay && el("p", { className: "day" }, day(message.date)), drawMessage(message, actions)]
        : [drawWelcome(message.about, actions)],
    );
  });
  refreshTimes(now);
  if (firstUnread) rows.get(firstUnread.id).scrollIntoView();
  else if (following && scroller.scrollHeight !== height) showNewest();
}

export function showNewest() {
  $("#scroller").scrollTop = $("#scroller").scrollHeight;
}

function colourOf(name) {
  return `colour${[...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 7}`;
}

export function avatar(name, isBot) {
  return el("span", { className: `avatar ${isBot ? "bot" : colourOf(name)}` }, isBot ? "6" : name[0]);
}

function drawWelcome(about, actions) {
  const start = el("button", { className: "primary", onclick: () => actions.command("/start") }, t("Start"));
  return el("div", { className: "welcome" }, el("p", {}, about), start);
}

function drawMessage(message, actions) {
  const { sender, mine, fromBot, quote, photo, reaction, sentFrom } = message;
  if (sentFrom) return el("p", { className: "day" }, t("You sent data from “{button}” to the bot", { button: sentFrom }));
  const tool = (label, action) => el("button", { onclick: () => action(message) }, label);
  const bubble = el(
    "div",
    { className: "bubble" },
    el("b", { className: `sender ${fromBot ? "bot" : colourOf(sender)}` }, sender),
    quote && drawQuote(quote),
    photo && drawPhoto(photo),
    message.document && drawDocument(message.document),
    el("div", { className: "text" }, ...richText(message, actions)),
    el(
      "div",
      { className: "meta" },
      reaction && el("span", { className: "reaction" }, reaction),
      tool(t("Reply"), actions.reply),
      mine && tool(t("Edit"), actions.edit),
      el("time", {}, `${message.edited ? `${t("edited")} ` : ""}${clockTime(message.date)}`),
    ),
  );
  const keyboard = message.rows.map((row) =>
    el("div", { className: "keys" }, ...row.map((button) => drawButton(message, button, actions))),
  );
  return el(
    "article",
    { className: mine ? "mine" : "theirs" },
    avatar(sender, fromBot),
    el("div", { className: "stack" }, bubble, ...keyboard),
  );
}

function drawButton(message, button, actions) {
  const key = el("button", {}, button.text);
  key.onclick = async () => {
    key.disabled = true;
    await actions.press(message, button);
    key.disabled = false;
  };
  return key;
}

function drawQuote({ id, sender, text }) {
  const onclick = () => rows.get(id)?.scrollIntoView({ behavior: "smooth", block: "center" });
  return el("div", { className: "quote", onclick }, el("b", {}, sender), el("span", {}, text));
}

function drawPhoto({ file_id, width, height }) {
  const src = `files/${file_id}`;
  const onclick = () => {
    $("#viewer img").src = src;
    $("#viewer").showModal();
  };
  return el("img", { src, width, height, onclick, alt: t("A chart from the bot") });
}

function drawDocument({ file_id, file_name, file_size }) {
  return el(
    "a",
    { className: "document", href: `files/${file_id}`, download: file_name },
    el("span", { className: "avatar bot" }, "↓"),
    el("span", {}, el("b", {}, file_name), el("small", {}, `${(file_size / 1000).toFixed(1)} kB`)),
  );
}
