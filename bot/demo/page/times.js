// Times in the reader's own zone and language.

import { language } from "./words.js";

const locale = language === "en" ? [] : language;
const show = (unix, options) => new Date(unix * 1000).toLocaleString(locale, options);

export const clockTime = (unix) => show(unix, { hour: "numeric", minute: "2-digit" });
export const day = (unix) => show(unix, { month: "long", day: "numeric" });

const PARTS = {
  w: { weekday: "short" },
  d: { month: "short", day: "numeric" },
  D: { year: "numeric", month: "long", day: "numeric" },
  t: { hour: "numeric", minute: "2-digit" },
  T: { hour: "numeric", minute: "2-digit", second: "2-digit" },
};
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

/** Formats as Telegram's tg-time does: "r" is relative to now, the other letters add parts. */
export function formatTime(unix, format, now) {
  if (format !== "r") return show(unix, Object.assign({}, ...[...format].map((c) => PARTS[c])));
  const [unit, size] = UNITS.find(([, size]) => Math.abs(unix - now) >= size) ?? UNITS.at(-1);
  return new Intl.RelativeTimeFormat(locale).format(Math.round((unix - now) / size), unit);
}
