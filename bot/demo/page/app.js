// Keeps the page in step with the stand-in, and sends it what the player does.

import { aimAt, fillComposer, resetComposer, setCommands, setUpComposer } from "./composer.js";
import { $, el, redraw, toast } from "./dom.js";
import { avatar, clearMessages, drawMessages, showNewest } from "./messages.js";
import { openMiniApp } from "./miniapp.js";
import { formatTime } from "./times.js";
import { language, t } from "./words.js";

const POLL_MS = 250;
// Both last through a reload. What has been read is kept by seat and chat.
const kept = JSON.parse(sessionStorage.getItem("place"));
const { view, lastRead } = kept ?? { view: { seat: "organiser", chat: "group" }, lastRead: {} };
view.language = language;
const EMPTY = { private: t("Your private chat with the bot"), channel: t("Try the game in a channel") };
let state;
let refreshes = 0;

async function request(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  if (!response?.ok) return toast(t(response ? await response.text() : "The demo has stopped."));
  refresh();
  return response.json();
}

const post = (path, fields) => request(path, JSON.stringify({ ...view, ...fields }));

const actions = {
  reply: (message) => aimAt(message),
  edit: (message) => aimAt(message, true),
  async submit(verb, text, message) {
    if (verb === "send") showNewest();
    if (!(await post(verb, { text, message }))) fillComposer(text);
  },
  command(text) {
    const addressed = view.chat === "private" || text.includes("@");
    actions.submit("send", addressed ? text : `${text}@${state.bot}`);
  },
  upload(file, text, message = 0) {
    showNewest();
    request(`upload?${new URLSearchParams({ ...view, text, message, filename: file.name })}`, file);
  },
  async copy(text) {
    await navigator.clipboard.writeText(text);
    toast(t("Copied"));
  },
  async follow(url) {
    if (url.endsWith(`t.me/${state.bot}`)) return show({ chat: "private" });
    const opened = await post("follow", { text: url });
    if (opened) show(opened);
  },
  pressKey({ text: label, web_app }) {
    if (!web_app) return actions.submit("send", label);
    openMiniApp(web_app, (text) => {
      showNewest();
      post("data", { text, label });
    });
  },
  async press(message, button) {
    const answer = button.data ? await post("tap", { message: message.id, text: button.data }) : {};
    const url = answer?.url ?? button.url;
    if (url) return actions.follow(url);
    if (!answer?.text) return;
    if (!answer.alert) return toast(answer.text);
    $("#alert p").textContent = answer.text;
    $("#alert").showModal();
  },
};

async function skip(seconds) {
  showNewest();
  const skipped = await post("skip", { seconds });
  if (skipped) toast(t("It is now {time}", { time: formatTime(skipped.now, "wdt") }), 1500);
}

function show(change) {
  Object.assign(view, change);
  clearMessages();
  resetComposer();
  if (!change.seat) draw();
  if (view.chat === "channel") post("visit");
  refresh();
  if (matchMedia("(hover: hover)").matches) $("#text").focus();
}

async function refresh() {
  const turn = ++refreshes;
  const fetched = await fetch(`state?seat=${view.seat}&language=${language}`).then((r) => r.json(), () => null);
  if (turn !== refreshes) return;
  if (fetched) {
    state = fetched;
    draw();
  } else {
    redraw($("#hint"), null, () => [t("The demo has stopped. Start it again and reload this page.")]);
  }
}

function draw() {
  const chat = state.chats[view.chat];
  const newest = chat.messages.at(-1);
  const key = `${view.seat} ${view.chat}`;
  const read = lastRead[key] ?? chat.readUpTo;
  lastRead[key] = newest?.id ?? 0;
  sessionStorage.setItem("place", JSON.stringify({ view, lastRead }));
  document.body.dataset.chat = view.chat;
  $("#title").textContent = chat.title;
  $("#subtitle").textContent = chat.subtitle;
  $("#clock time").textContent = formatTime(state.now, "wdt");
  redraw($("#seat"), state.seats, () =>
    Object.entries(state.seats).map(([seat, name]) => new Option(`${name} (${t(seat)})`, seat, false, seat === view.seat)),
  );
  drawHint(chat.hint);
  drawChatList();
  drawKeyboard(chat.keyboard);
  drawMessages(chat, read, state.now, actions);
  setCommands(chat.menu);
}

function drawHint({ text, example, skip }) {
  const onclick = () => fillComposer(example);
  redraw($("#hint"), [text, example], () => [`${text} `, example && el("button", { onclick }, example)]);
  $("#skip").classList.toggle("next", skip);
}

function drawKeyboard(rows) {
  const drawKey = (key) => el("button", { onclick: () => actions.pressKey(key) }, key.text);
  redraw($("#keyboard"), rows, () => {
    requestAnimationFrame(() => rows.length && showNewest());
    return rows.map((row) => el("div", { className: "keys" }, ...row.map(drawKey)));
  });
}

function drawChatList() {
  const entries = Object.entries(state.chats).map(([chat, { title, messages }]) => ({
    chat,
    title,
    preview: messages.length ? messages.at(-1).text || t("Attachment") : EMPTY[chat],
    unread: messages.filter((m) => !m.mine && m.id > (lastRead[`${view.seat} ${chat}`] ?? 0)).length,
    current: chat === view.chat,
  }));
  redraw($("#chats"), entries, () =>
    entries.map(({ chat, title, preview, unread, current }) =>
      el(
        "button",
        { id: `open-${chat}`, ariaCurrent: String(current), onclick: () => show({ chat }) },
        avatar(title, chat === "private"),
        el("span", { className: "summary" }, el("b", {}, title), el("small", {}, preview)),
        unread && el("span", { className: "unread" }, String(unread)),
      ),
    ),
  );
}

setUpComposer(actions);
$("#seat").onchange = ({ target }) => show({ seat: target.value });
$("#skip").onclick = () => skip();
$("#skip-by").onchange = ({ target }) => {
  skip(Number(target.value));
  target.value = "";
};
$("#viewer").onclick = () => $("#viewer").close();

for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
