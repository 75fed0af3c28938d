// The Mini App. The bot puts a question and the page's words in the address, after "#q=", where no
// server sees them. The page hands six numbers back through Telegram, and scores nothing.

import { DateAxis, NumberAxis } from "./axis.js";
import { $, el, fill, set } from "./dom.js";
import { Forecast } from "./forecast.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { Plot } from "./plot.js";

const STRETCH = 1.4;

/** Telegram adds parameters of its own to the fragment. */
function questionInAddress() {
  const packed = /[#&?]q=([\w-]+)/.exec(location.hash)[1];
  const bytes = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
}

class Sliders {
  constructor(app, question) {
    const { words } = question;
    this.app = app;
    this.words = words;
    this.axis = new (question.dates ? DateAxis : NumberAxis)(question);
    this.forecast = Forecast.of(this.axis, question.breaks);
    this.typed = new Set(); // the breaks that have been typed since the last gesture
    this.unreadable = new Set();
    this.plot = new Plot(words);
    this.fields = words.chances.map((_, index) => this.addField(index));

    document.documentElement.lang = question.language.replace("_", "-");
    $("h1").textContent = question.text;
    $("legend").textContent = words.exact;
    $("#fields").classList.toggle("dates", question.dates);
    $("main").hidden = false;
    for (const listen of [listenToPointers, listenToKeys]) {
      listen(this.plot, () => this.forecast, (forecast, held) => this.change(forecast, held));
    }
    this.listenToWidth();
    addEventListener("resize", () => this.plot.draw(this.forecast));
    app.MainButton.onClick(() => {
      app.sendData(JSON.stringify({ target: question.target, breaks: this.forecast.values }));
    });
    this.draw();
  }

  addField(index) {
    const name = this.plot.handles[index].getAttribute("aria-label");
    const field = el("input", { ...this.axis.field, "aria-label": name });
    let before; // Each keystroke starts from here, so the 1 on the way to 150 pushes nothing for good.
    field.onfocus = () => {
      before = this.forecast;
      field.select();
    };
    field.oninput = () => {
      const value = this.axis.read(field.value);
      this.typed.add(index);
      this.unreadable.delete(index);
      if (Number.isNaN(value)) this.unreadable.add(index);
      else this.forecast = before.withBreak(index, value, this.typed);
      this.draw();
    };
    field.onblur = () => this.draw();
    field.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      field.blur();
      this.fields[index + 1]?.focus();
    };
    const caption = fill(this.words.field, { chance: this.words.chances[index] });
    $("#fields").append(el("label", {}, el("span", {}, ...caption), field));
    return field;
  }

  listenToWidth() {
    const slider = set($("#width"), { "aria-label": this.words.width });
    slider.oninput = () => this.change(this.forecast.withWidth(Math.exp(slider.valueAsNumber)));
    for (const [name, factor] of [["narrower", 1 / STRETCH], ["wider", STRETCH]]) {
      $(`#${name}`).textContent = this.words[name];
      $(`#${name}`).onclick = () => this.change(this.forecast.stretched(factor));
    }
  }

  change(forecast, held) {
    if (forecast !== this.forecast) {
      this.typed.clear();
      this.unreadable.clear();
      this.fields.forEach((field) => field.blur());
    }
    this.forecast = forecast;
    this.draw(held);
  }

  draw(held = -1) {
    const { axis, forecast, words } = this;
    const { values } = forecast;
    this.plot.draw(forecast);
    this.drawReading();
    $("#caption").classList.toggle("held", held >= 0);
    $("#caption").textContent = held < 0
      ? words.how
      : fill(words.held, { chance: words.chances[held], value: axis.write(values[held]) }).join("");
    $("#width").value = Math.log(Math.max(forecast.width, 1e-9));
    set($("#width"), { "aria-valuetext": `${axis.write(values[1])} – ${axis.write(values[4])}` });
    this.fields.forEach((field, index) => {
      const unreadable = this.unreadable.has(index);
      if (!unreadable && field !== document.activeElement) field.value = axis.inField(values[index]);
      set(field, { "aria-invalid": unreadable || index === forecast.disorder });
    });
    const problem = this.problem();
    const outside = values[0] < axis.low || values[5] > axis.high;
    const note = problem || (outside ? words.outside : "");
    $("#note").classList.toggle("problem", Boolean(problem));
    if ($("#note").textContent !== note) $("#note").textContent = note;
    if (this.canSave !== !problem) {
      this.canSave = !problem;
      this.app.MainButton.setParams({ text: words.save, is_visible: true, is_active: !problem });
    }
  }

  drawReading() {
    const { axis, forecast } = this;
    const [least, low, , , high, most] = forecast.values.map((value) => axis.write(value));
    const said = Object.entries({ best: axis.withUnit(forecast.best), least, low, high, most });
    const bold = Object.fromEntries(said.map(([name, text]) => [name, el("b", {}, text)]));
    const reading = $("#reading");
    reading.replaceChildren(...fill(this.words.reading, bold));
    // It may grow but never shrinks, or the handles would jump about under the finger.
    reading.style.minHeight = `${reading.offsetHeight}px`;
  }

  problem() {
    const { axis, words, forecast: { values, disorder } } = this;
    const [unreadable] = this.unreadable;
    if (unreadable !== undefined) return fill(words.unreadable, { chance: words.chances[unreadable] }).join("");
    if (disorder < 0) return "";
    const [high, low] = values.slice(disorder - 1).map((value) => axis.write(value));
    return fill(words.disorder, { low, high }).join("");
  }
}

try {
  const app = window.Telegram.WebApp;
  const followTheme = () => (document.documentElement.style.colorScheme = app.colorScheme);
  app.onEvent("themeChanged", followTheme);
  followTheme();
  app.expand();
  // Or a slanting drag would pull the whole app down.
  if (app.isVersionAtLeast("7.7")) app.disableVerticalSwipes();
  new Sliders(app, questionInAddress());
  app.ready();
} catch (error) {
  $("main").hidden = true;
  $("#unopened").hidden = false;
  throw error;
}
