// Six breaks on an axis, and the ways of changing them. Each change makes a new forecast.

export const LEVELS = [0.01, 0.2, 0.4, 0.6, 0.8, 0.99];

// Any wider, and the bands pile up at the two ends.
const WIDEST = 0.7;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const logit = (share) => -Math.log(1 / clamp(share, 1e-6, 1 - 1e-6) - 1);
const logistic = (odds) => 1 / (1 + Math.exp(-odds));

export class Forecast {
  /** `positions` stay unrounded, so that a forecast keeps its shape through many small changes. */
  constructor(axis, positions, values) {
    this.axis = axis;
    this.positions = positions;
    this.detail = clamp((positions[5] - positions[0]) / 20, 1e-4, 0.01);
    // Rounding can swap two breaks that are close.
    this.values = values ?? positions.map((at) => axis.roundedAt(at, this.detail)).sort((a, b) => a - b);
    this.centre = (positions[2] + positions[3]) / 2;
    // The range, and as much beyond it as the breaks reach.
    this.from = Math.min(0, ...positions);
    this.to = Math.max(1, ...positions);
  }

  /** With no values, it is spread evenly over the range. */
  static of(axis, values) {
    return new Forecast(axis, values?.map((value) => axis.position(value)) ?? LEVELS, values);
  }

  get best() {
    return clamp(this.axis.roundedAt(this.centre, this.detail), this.values[2], this.values[3]);
  }

  /** From the 20% break to the 80%, as a share of what is in view. */
  get width() {
    return this.share(this.positions[4]) - this.share(this.positions[1]);
  }

  /** The index of the first break that is below the one before it, or -1. */
  get disorder() {
    return this.values.findIndex((value, index) => value < this.values[index - 1]);
  }

  share(position) {
    return (position - this.from) / (this.to - this.from);
  }

  /**
   * Moves it by `shift` and makes it `factor` times as wide. This works on log-odds, so no break is
   * pushed out of view (to a negative count, say), and an even spread narrows to a bell with tails.
   */
  reshaped(shift, factor = 1) {
    const centre = this.share(this.centre);
    const after = logit(clamp(this.share(this.centre + shift), Math.min(centre, 0.01), Math.max(centre, 0.99)));
    // A break on the very edge has infinite odds, and would never leave it.
    const inside = (at) => clamp(this.share(at), centre / 200, 1 - (1 - centre) / 200);
    let odds = this.positions.map((at) => logit(inside(at)) - logit(centre)).sort((a, b) => a - b);
    // Six equal breaks have no width to multiply.
    if (factor > 1 && odds[5] - odds[0] < 0.01) odds = LEVELS.map((level) => logit(level) / 100);
    const shares = odds.map((each) => logistic(after + each * factor));
    return new Forecast(this.axis, shares.map((share) => this.from + share * (this.to - this.from)));
  }

  stretched(factor) {
    const widest = Math.max(this.width, WIDEST);
    const next = this.reshaped(0, factor);
    return next.width > widest ? this.withWidth(widest) : next;
  }

  /** As near to `width` as stretching gets. */
  withWidth(width) {
    let [low, high] = [-6, 6];
    while (high - low > 0.001) {
      const middle = (low + high) / 2;
      if (this.reshaped(0, Math.exp(middle)).width < width) low = middle;
      else high = middle;
    }
    return this.reshaped(0, Math.exp(low));
  }

  /** Sets one break. It pushes along those in its way, unless one of their indexes is `pinned`. */
  withBreak(index, value, pinned = []) {
    const inTheWay = (at) => (this.values[at] - value) * (at - index) < 0;
    const pushes = ![...pinned].some(inTheWay);
    const values = this.values.map((other, at) => (at === index || (pushes && inTheWay(at)) ? value : other));
    return Forecast.of(this.axis, values);
  }
}
