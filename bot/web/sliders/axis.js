// A question's values: where they lie, how they are rounded, and how they are written and read.
// A position is 0 at the low end of the range and 1 at the high end.

const DAY = 86_400_000;
const MULTIPLES = { "": 0, k: 3, m: 6, b: 9, bn: 9 };

const powerOfTen = (size) => 10 ** Math.floor(Math.log10(size) + 1e-9);
const tidy = (value) => Number(value.toPrecision(15)) || 0;
const multiple = (value, size) => tidy(Math.round(value / size) * size);

export class NumberAxis {
  constructor({ low, high, log, step, decimal, group, unit, language }) {
    Object.assign(this, { low, high, log, step, decimal, group, unit, language });
    this.field = { type: "text", inputmode: low < 0 ? "text" : "decimal", autocomplete: "off" };
    // The grid runs through both ends of the range if it can, and through 0 if not.
    this.origin = step && Number.isInteger(tidy((high - low) / step)) ? low : 0;
  }

  /** Below its range a log scale follows its tangent, so that zero has a place. */
  position(value) {
    const { low, high } = this;
    if (!this.log) return (value - low) / (high - low);
    return (value < low ? value / low - 1 : Math.log(value / low)) / Math.log(high / low);
  }

  valueAt(position) {
    const { low, high } = this;
    if (!this.log) return low + position * (high - low);
    const rise = position * Math.log(high / low);
    return low * (rise < 0 ? 1 + rise : Math.exp(rise));
  }

  /** The step, or else a round amount no longer than `detail`, a share of the range. */
  unitAt(position, detail = 0.01) {
    return this.step || powerOfTen(this.valueAt(position + detail) - this.valueAt(position));
  }

  roundedAt(position, detail) {
    const { origin } = this;
    if (!this.step && (position === 0 || position === 1)) return position ? this.high : this.low;
    return tidy(origin + multiple(this.valueAt(position) - origin, this.unitAt(position, detail)));
  }

  /** Round values between two positions, in order. */
  ticks(from, to) {
    const [first, last] = [this.valueAt(from), this.valueAt(to)];
    if (this.log && this.high / this.low >= 20) {
      const start = Math.ceil(Math.log10(first > 0 ? first : this.low));
      const length = Math.floor(Math.log10(last)) - start + 1;
      return Array.from({ length }, (_, index) => tidy(10 ** (start + index)));
    }
    const least = Math.max((last - first) / 5, this.step);
    const gap = [1, 2, 5, 10].map((n) => n * powerOfTen(least)).find((each) => each >= least);
    const values = Array.from({ length: 7 }, (_, index) => multiple(first + index * gap, gap));
    return values.filter((value) => value >= tidy(first) && value <= tidy(last));
  }

  /** As the bot writes it: thousands are grouped from 10,000 up, so that years have no mark. */
  write(value) {
    const size = Math.abs(value);
    const notation = size && (size < 1e-9 || size >= 1e18) ? "scientific" : "standard";
    const format = { maximumSignificantDigits: 21, useGrouping: size >= 1e4, notation };
    const text = value.toLocaleString("en", format);
    return text.replace(/[.,]/g, (mark) => (mark === "." ? this.decimal : this.group));
  }

  inField(value) {
    return this.write(value);
  }

  onTick(value) {
    if (Math.abs(value) < 1e4 || value >= 1e15) return this.write(value);
    const format = { notation: "compact", maximumSignificantDigits: 21, useGrouping: false };
    return value.toLocaleString(this.language, format).replace(/[.,](?=\d)/, this.decimal);
  }

  withUnit(value) {
    return `${value < 0 ? "-" : ""}${this.unit[0]}${this.write(Math.abs(value))}${this.unit[1]}`;
  }

  /** NaN if it is no number. The marks mean what they do in `write`, unless they cannot. */
  read(typed) {
    let text = typed.toLowerCase().replace(/[−–]/, "-");
    for (const part of this.unit) text = text.replace(part.trim().toLowerCase(), "");
    const parts = /^([-+]?)([\d.,]+)(?:e([-+]?\d+)|(k|m|bn?))?$/.exec(text.replace(/[\s'’]/g, ""));
    if (!parts) return NaN;
    const [, sign, digits, exponent, suffix = ""] = parts;
    for (const [point, group] of this.decimal === "," ? [",.", ".,"] : [".,", ",."]) {
      if (RegExp(`^([1-9]\\d{0,2}([${group}]\\d{3})+|\\d*)([${point}]\\d*)?$`).test(digits)) {
        const plain = digits.replaceAll(group, "").replace(point, ".");
        const value = Number(`${sign}${plain}e${exponent ?? MULTIPLES[suffix]}`);
        return Math.abs(value) <= 1e100 ? value + 0 : NaN;
      }
    }
    return NaN;
  }
}

/** Its values are days since 1 January 1970. */
export class DateAxis extends NumberAxis {
  constructor(question) {
    super(question);
    this.field = { type: "date", min: "1000-01-01", max: "9999-12-31" };
    // Bare "en" would put the month first, which the bot does not.
    this.locale = question.language === "en" ? "en-GB" : question.language.replace("_", "-");
    this.year = new Date(this.low * DAY).getUTCFullYear();
  }

  ticks(from, to) {
    return [from, (from + to) / 2, to].map((position) => this.roundedAt(position));
  }

  write(value) {
    const years = [value, this.high].map((day) => new Date(day * DAY).getUTCFullYear());
    const year = years.every((each) => each === this.year) ? undefined : "numeric";
    const format = { day: "numeric", month: "short", year, timeZone: "UTC" };
    return new Date(value * DAY).toLocaleDateString(this.locale, format);
  }

  inField(value) {
    return new Date(value * DAY).toISOString().slice(0, 10);
  }

  withUnit(value) {
    return this.write(value);
  }

  read(typed) {
    return typed >= this.field.min ? Date.parse(typed) / DAY : NaN;
  }
}
