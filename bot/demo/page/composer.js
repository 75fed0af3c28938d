// The message box: replying, editing, the command menu and attaching a file.

import { $, el } from "./dom.js";
import { t } from "./words.js";

const box = $("#text");
let target = null; // { message, editing }
let commands = [];
let actions;

export function setUpComposer(given) {
  actions = given;
  $("#composer").onsubmit = (event) => {
    event.preventDefault();
    const { text, id, editing } = draft();
    if (!text) return;
    actions.submit(editing ? "edit" : "send", text, id);
    resetComposer();
  };
  box.onkeydown = (event) => {
    if (event.key === "Escape") aimAt(null);
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      $("#composer").requestSubmit();
    }
  };
  box.oninput = () => showMenu(/^\/\w*$/.test(box.value) ? box.value.slice(1) : null);
  $("#commands").onclick = () => showMenu($("#menu").hidden ? "" : null);
  $("#scroller").onclick = () => showMenu(null);
  $("#context button").onclick = () => aimAt(null);
  $("#attach").onclick = () => $("#file").click();
  $("#file").onchange = ({ target: picker }) => {
    const { text, id } = draft();
    actions.upload(picker.files[0], text, id);
    picker.value = "";
    resetComposer();
  };
}

export function setCommands(menu) {
  commands = menu;
}

export function resetComposer() {
  aimAt(null);
  fillComposer("");
}

export function fillComposer(text) {
  box.value = text;
  showMenu(null);
  if (text) box.focus();
}

/** Makes the next message a reply to this one, or its new text. */
export function aimAt(message, editing = false) {
  if (target?.editing) box.value = "";
  target = message && { message, editing };
  $("#context").hidden = !message;
  if (!message) return;
  $("#context b").textContent = editing ? t("Edit message") : t("Reply to {name}", { name: message.sender });
  $("#context span").textContent = message.text;
  if (editing) box.value = message.text;
  box.focus();
}

function draft() {
  return { text: box.value.trim(), id: target?.message.id, editing: target?.editing };
}

function showMenu(prefix) {
  const matches = prefix === null ? [] : commands.filter(({ command }) => command.startsWith(prefix));
  $("#menu").hidden = !matches.length;
  $("#menu").replaceChildren(
    ...matches.map(({ command, description }) => {
      const onclick = () => {
        resetComposer();
        actions.command(`/${command}`);
      };
      return el("button", { onclick }, el("b", {}, `/${command}`), el("span", {}, description));
    }),
  );
}
