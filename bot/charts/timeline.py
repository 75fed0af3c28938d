"""A plot of running totals, question by question."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Timeline:
    left: float
    right: float
    top: float
    bottom: float
    count: int
    least: float
    most: float

    @classmethod
    def draw(
        cls,
        canvas: Canvas,
        series: Floats,
        right: float,
        top: float,
        bottom: float,
        caption: Text | str,
    ) -> "Timeline":
        """Draw a grid that holds each row of the series, whose first column is the start."""
        room = max(0.06 * float(np.ptp(series)), 1)
        least, most = float(series.min()) - room, float(series.max()) + room
        levels = {level: signed(level).lstrip("+") for level in _whole_ticks(least, most)}
        left = MARGIN + 4 + max(width_of(label, SMALL) for label in levels.values())
        plot = cls(left, right, top, bottom, max(series.shape[1] - 1, 1), least, most)
        for level, label in levels.items():
            y = float(plot.y(level))
            canvas.line([left, right], [y, y], GRID if level else MUTED, 0.5)
            canvas.caption(left - 4, y, label, "right")
        for count in _whole_ticks(0, plot.count):
            x = float(plot.x(count))
            canvas.caption(x, bottom + 7, str(count))
        canvas.caption((left + right) / 2, bottom + 18, caption)
        return plot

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
