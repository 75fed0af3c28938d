"""A player's calibration: where answers fell, and points against those expected."""

import numpy as np

from bot.charts.canvas import BLUE, INK, MARGIN, MUTED, ORANGE, RIGHT, SMALL, TITLE, Canvas, tint
from bot.charts.timeline import Timeline, from_zero
from questions.i18n import Language, Text, _, ngettext
from questions.question import LEVELS
from questions.scoring import Floats

IDEAL = np.diff([0, *LEVELS, 1])
SHOULD = tint(ORANGE, 0.4)


def calibration_chart(
    shares: Floats, actual: Floats, expected: Floats, variance: Floats, language: Language
) -> bytes:
    """Each array has one row for each forecast, oldest first; none is cumulative."""
    canvas = Canvas(language)
    _intervals(canvas, np.reshape(shares, (-1, len(IDEAL))))
    _running_test(canvas, actual, expected, variance)
    return canvas.png(322)


def _intervals(canvas: Canvas, shares: Floats) -> None:
    count, floor = len(shares), 112
    title = ngettext(
        "Where your answer fell", "Where your {total} answers fell", count, total=count
    )
    canvas.text(MARGIN, 15, title, size=TITLE, bold=True)
    _key(canvas, MARGIN, 30, BLUE, _("Did fall"))
    _key(canvas, MARGIN + 58, 30, SHOULD, _("Should fall"))
    seen = shares.sum(axis=0) / max(count, 1)
    edges = np.linspace(MARGIN, RIGHT, len(IDEAL) + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    scale = 60 / max(seen.max(), IDEAL.max())
    for share, half_width, colour in ((IDEAL, 16, SHOULD), (seen, 8, BLUE)):
        height = share * scale
        canvas.boxes(middles - half_width, middles + half_width, floor - height / 2, height, colour)
    for x, share, ideal in zip(middles, seen, IDEAL, strict=True):
        y = floor - scale * max(share, ideal) - 6
        canvas.text(x, y, f"{share:.0%}", BLUE, size=SMALL, align="center")
    canvas.line([MARGIN, RIGHT], [floor, floor], MUTED, 0.5)
    for x, level in zip(edges[1:-1], LEVELS, strict=True):
        canvas.line([x, x], [floor, floor + 3], MUTED, 0.5)
        canvas.text(x, floor + 9, f"{level:.0%}", size=SMALL, align="center")
    canvas.caption(MARGIN, floor + 21, _("← lower"), "left")
    canvas.caption(middles[3], floor + 21, _("Your six numbers"))
    canvas.caption(RIGHT, floor + 21, _("higher →"), "right")


def _running_test(canvas: Canvas, actual: Floats, expected: Floats, variance: Floats) -> None:
    canvas.text(MARGIN, 156, _("Your points against those you expected"), size=TITLE, bold=True)
    _key(canvas, MARGIN, 171, BLUE, _("Scored, L"))
    _key(canvas, MARGIN + 66, 171, SHOULD, _("Expected, M ± 2√N"))
    scored, mean, spread = (from_zero(np.cumsum(each)) for each in (actual, expected, variance))
    upper, lower = mean + 2 * np.sqrt(spread), mean - 2 * np.sqrt(spread)
    series = np.array([scored, upper, lower])
    plot = Timeline(series, RIGHT - 6, 182, 282)
    plot.draw_grid(canvas, _("Forecasts"))
    canvas.area(*plot.path(upper), plot.path(lower)[1], ORANGE + "66")
    canvas.line(*plot.path(mean), INK, 0.7, dashed=True)
    x, y = plot.path(scored)
    canvas.line(x, y, BLUE, 1.8)
    canvas.dots(x[-1], y[-1], BLUE, 6)
    reading = _("Below the band: hedge more. Above it: hedge less.")
    canvas.caption((MARGIN + RIGHT) / 2, 312, reading)


def _key(canvas: Canvas, x: float, y: float, colour: str, meaning: Text) -> None:
    canvas.boxes(x, x + 8, y, 8, colour)
    canvas.caption(x + 11, y, meaning, "left")
