// A Mini App's window. It exchanges the same events with the app's frame as Telegram's web apps do.

import { $, el } from "./dom.js";

const THEMES = {
  light: { bg_color: "#ffffff", text_color: "#16202a", button_color: "#2479c9", button_text_color: "#ffffff" },
  dark: { bg_color: "#17212b", text_color: "#eef2f6", button_color: "#2f7fcf", button_text_color: "#ffffff", destructive_text_color: "#ff6b6b" },
};
const darkness = matchMedia("(prefers-color-scheme: dark)");
const theme = () => THEMES[darkness.matches ? "dark" : "light"];

export function openMiniApp(address, onData) {
  const { pathname, hash } = new URL(address);
  const launch = { tgWebAppVersion: "8.0", tgWebAppPlatform: "weba", tgWebAppThemeParams: JSON.stringify(theme()) };
  const frame = el("iframe", { src: `${pathname}${hash}&${new URLSearchParams(launch)}`, title: "Mini App" });
  const [dialog, button] = [$("#mini-app"), $("#main-button")];
  const tell = (eventType, eventData) => frame.contentWindow?.postMessage(JSON.stringify({ eventType, eventData }));
  window.onmessage = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    const { eventType, eventData } = JSON.parse(data);
    if (eventType === "web_app_setup_main_button") {
      Object.assign(button, { textContent: eventData.text, hidden: !eventData.is_visible, disabled: !eventData.is_active });
    } else if (eventType === "web_app_data_send") {
      dialog.close();
      onData(eventData.data);
    }
  };
  darkness.onchange = () => tell("theme_changed", { theme_params: theme() });
  button.hidden = true;
  button.onclick = () => tell("main_button_pressed");
  button.before(frame);
  dialog.onclose = () => frame.remove();
  dialog.showModal();
}
