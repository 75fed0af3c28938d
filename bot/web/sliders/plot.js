// The picture of a forecast: its five bands, the axis and the six handles.

import { $, el, fill, set } from "./dom.js";
import { LEVELS } from "./forecast.js";

// An even spread stands this share of the chart's height, which leaves it room to grow.
const EVEN_HEIGHT = 0.45;
const TICK_GAP = 10;

const depth = (index, count) => Math.min(index, count - 1 - index);
const percent = (share) => `${100 * share}%`;

function stretchBetween(element, from, to) {
  Object.assign(element.style, { left: percent(from), width: percent(Math.max(to - from, 0)) });
  return element;
}

function inLane(element, index) {
  element.style.setProperty("--row", 2 - depth(index, 6));
  return element;
}

export class Plot {
  constructor(words) {
    this.bands = LEVELS.slice(1).map((_, index) => el("div", { class: `band depth${depth(index, 5)}` }));
    this.intervals = [0, 1, 2].map((index) => inLane(el("div", { class: `interval depth${index}` }), index));
    this.handles = words.chances.map((chance, index) => {
      const slider = { role: "slider", tabindex: 0, "aria-label": fill(words.handle, { chance }).join("") };
      return inLane(el("div", { class: `handle ${index < 3 ? "lower" : ""}`, ...slider }, chance), index);
    });
    $("#bands").append(...this.bands);
    $("#handles").append(...this.intervals, ...this.handles);
    set($("#chart"), { "aria-label": words.best });
  }

  /** How much of the range one pixel is. */
  pixel(forecast) {
    return (forecast.to - forecast.from) / $("#bands").clientWidth;
  }

  draw(forecast) {
    const { axis, values, positions } = forecast;
    const at = positions.map((position) => forecast.share(position));
    const density = (index) => (LEVELS[index + 1] - LEVELS[index]) / Math.abs(at[index + 1] - at[index]);
    // Between equal breaks it is infinite, and fills the height without flattening the rest.
    const tallest = Math.max(...this.bands.map((_, index) => density(index)).filter(isFinite), 1 / EVEN_HEIGHT);
    this.bands.forEach((band, index) => {
      const height = percent(Math.min(density(index) / tallest, 1));
      stretchBetween(band, at[index], at[index + 1]).style.height = height;
    });
    this.intervals.forEach((interval, index) => stretchBetween(interval, at[index], at[5 - index]));
    const announce = (slider, value) =>
      set(slider, {
        "aria-valuemin": Math.min(axis.low, ...values),
        "aria-valuemax": Math.max(axis.high, ...values),
        "aria-valuenow": value,
        "aria-valuetext": axis.withUnit(value),
      });
    this.handles.forEach((handle, index) => {
      announce(handle, values[index]).style.left = percent(at[index]);
    });
    announce($("#chart"), forecast.best);
    this.drawTicks(forecast);
  }

  drawTicks(forecast) {
    const { axis } = forecast;
    const ticks = axis.ticks(forecast.from, forecast.to).map((value) => {
      const tick = el("span", { class: "tick" }, axis.onTick(value));
      tick.style.left = percent(forecast.share(axis.position(value)));
      return tick;
    });
    const range = stretchBetween(el("div", { id: "range" }), forecast.share(0), forecast.share(1));
    $("#ticks").replaceChildren(range, ...ticks);
    let taken = -Infinity;
    for (const tick of ticks) {
      const { left, right } = tick.getBoundingClientRect();
      if (left < taken + TICK_GAP) tick.remove();
      else taken = right;
    }
  }
}
