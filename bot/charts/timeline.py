"""A plot of running totals, question by question."""

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bot.charts.canvas import GRID, MARGIN, MUTED, SMALL, Canvas
from bot.charts.fonts import width_of
from questions.i18n import Text
from questions.scoring import Floats

MAX_POINTS = 400  # More could not be told apart.


def signed(points: float) -> str:
    """
    >>> signed(-1234.4), signed(-0.2), signed(85)
    ('−1234', '0', '+85')
    """
    return f"{round(points):+}".replace("-", "−") if round(points) else "0"


def from_zero(totals: Floats) -> Floats:
    """The totals, preceded by the 0 that everyone starts with."""
    return np.insert(np.asarray(totals, dtype=float), 0, 0, axis=-1)


class Timeline:
    """Axes that fit every row of `series`, whose first column is the starting value."""

    def __init__(self, series: Floats, right: float, top: float, bottom: float) -> None:
        room = max(0.06 * float(np.ptp(series)), 1)
        self.least, self.most = float(series.min()) - room, float(series.max()) + room
        self.count = max(series.shape[1] - 1, 1)
        levels = _whole_ticks(self.least, self.most)
        self._labels = {level: signed(level).lstrip("+") for level in levels}
        self.left = MARGIN + 4 + max(width_of(label, SMALL) for label in self._labels.values())
        self.right, self.top, self.bottom = right, top, bottom

    def draw_grid(self, canvas: Canvas, caption: Text | str) -> None:
        for level, label in self._labels.items():
            y = float(self.y(level))
            canvas.line([self.left, self.right], [y, y], GRID if level else MUTED, 0.5)
            canvas.caption(self.left - 4, y, label, "right")
        for count in _whole_ticks(0, self.count):
            canvas.caption(float(self.x(count)), self.bottom + 7, str(count))
        canvas.caption((self.left + self.right) / 2, self.bottom + 18, caption)

    def x(self, count: ArrayLike) -> Floats:
        return np.asarray(self.left + (self.right - self.left) * np.divide(count, self.count))

    def y(self, points: ArrayLike) -> Floats:
        share = (np.asarray(points, dtype=float) - self.least) / (self.most - self.least)
        return np.asarray(self.bottom - (self.bottom - self.top) * share)

    def path(self, totals: Floats) -> tuple[Floats, Floats]:
        kept = np.linspace(0, len(totals) - 1, min(len(totals), MAX_POINTS)).round().astype(int)
        return self.x(kept), self.y(totals[kept])


def _whole_ticks(least: float, most: float) -> list[int]:
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True).tick_values(least, most)
    return [round(tick) for tick in ticks if least <= tick <= most]
