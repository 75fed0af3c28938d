// Changing a forecast on the plot, by finger, mouse or keyboard.

import { $ } from "./dom.js";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
// In pixels: how far a tap may wander, and how long a handle rests at an end of the range.
const TAP = 4;
const DETENT = 8;

/** `change` takes the new forecast, and the index of the break that is held, if one is. */
export function listenToPointers(plot, current, change) {
  const area = $("#plot");
  const pointers = new Map(); // the x of each, by its id
  let start;

  function grip() {
    const [first, second = first] = pointers.values();
    return { x: (first + second) / 2, gap: Math.max(Math.abs(second - first), 20) };
  }

  area.onpointerdown = (event) => {
    if (event.button) return;
    area.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event.clientX);
    const alone = pointers.size === 1;
    const held = alone ? plot.handles.indexOf(event.target) : -1;
    start = { ...grip(), forecast: current(), held, isTap: alone };
    change(start.forecast, held);
  };

  area.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, event.clientX);
    const { x, gap } = grip();
    start.isTap &&= Math.abs(x - start.x) < TAP;
    if (start.isTap) return;
    const { forecast, held } = start;
    const pixel = plot.pixel(forecast);
    const shift = (x - start.x) * pixel;
    if (held < 0) return change(forecast.reshaped(shift).stretched(gap / start.gap));
    change(dragged(forecast, held, forecast.positions[held] + shift, DETENT * pixel), held);
  };

  area.onpointerup = area.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const forecast = current();
    const { left } = $("#bands").getBoundingClientRect();
    const tapped = forecast.from + (event.clientX - left) * plot.pixel(forecast);
    const onChart = event.clientY < $("#handles").getBoundingClientRect().top;
    const moves = start.isTap && onChart && event.type === "pointerup";
    change(moves ? forecast.reshaped(tapped - forecast.centre) : forecast);
    start = pointers.size && { ...grip(), forecast, held: -1, isTap: false };
  };
}

function dragged(forecast, index, position, detent) {
  const { axis } = forecast;
  if (position < 0 && position > -detent) position = 0;
  if (position > 1 && position < 1 + detent) position = 1;
  const value = axis.roundedAt(position, forecast.detail);
  return forecast.withBreak(index, axis.log ? Math.max(value, 0) : value);
}

export function listenToKeys(plot, current, change) {
  [$("#chart"), ...plot.handles].forEach((slider, place) => {
    slider.onkeydown = (event) => {
      const forecast = current();
      const { axis, positions, detail } = forecast;
      const index = place - 1;
      const from = positions[index] ?? forecast.centre;
      const to = { Home: 0, End: 1 }[event.key] ??
        axis.position(axis.valueAt(from) + KEYS[event.key] * axis.unitAt(from, detail));
      if (Number.isNaN(to)) return;
      event.preventDefault();
      if (index < 0) change(forecast.reshaped(to - from));
      else change(forecast.withBreak(index, axis.roundedAt(to, detail)), index);
    };
  });
}
