// Stands in for telegram-web-app.js in the Mini App's frame, with only what the slider page calls.

(() => {
  const handlers = {};
  const post = (eventType, eventData) => parent.postMessage(JSON.stringify({ eventType, eventData }));
  const app = {
    onEvent: (name, handler) => (handlers[name] = handler),
    isVersionAtLeast: () => false,
    expand: () => post("web_app_expand"),
    ready: () => post("web_app_ready"),
    sendData: (data) => post("web_app_data_send", { data }),
    MainButton: {
      setParams: (params) => post("web_app_setup_main_button", params),
      onClick: (handler) => (handlers.mainButtonClicked = handler),
    },
  };

  function setTheme(theme) {
    for (const [name, colour] of Object.entries(theme)) {
      document.documentElement.style.setProperty(`--tg-theme-${name.replaceAll("_", "-")}`, colour);
    }
    app.colorScheme = theme.bg_color < "#8" ? "dark" : "light";
    handlers.themeChanged?.();
  }

  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    const { eventType, eventData } = JSON.parse(data);
    if (eventType === "main_button_pressed") handlers.mainButtonClicked();
    if (eventType === "theme_changed") setTheme(eventData.theme_params);
  });
  setTheme(JSON.parse(new URLSearchParams(location.hash).get("tgWebAppThemeParams")));
  window.Telegram = { WebApp: app };
})();
