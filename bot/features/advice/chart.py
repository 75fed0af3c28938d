"""A player's calibration: where answers fell, and points against those expected."""

import numpy as np

from bot.charts.canvas import BLUE, INK, MARGIN, MUTED, ORANGE, RIGHT, SMALL, TITLE, Sheet, tint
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
    sheet = Sheet(language)
    _intervals(sheet, np.reshape(shares, (-1, len(IDEAL))))
    _running_test(sheet, actual, expected, variance)
    return sheet.png(322)


def _intervals(sheet: Sheet, shares: Floats) -> None:
    count, floor = len(shares), 112
    title = ngettext(
        "Where your answer fell", "Where your {total} answers fell", count, total=count
    )
    sheet.text(MARGIN, 15, title, size=TITLE, bold=True)
    _key(sheet, MARGIN, 30, BLUE, _("Did fall"))
    _key(sheet, MARGIN + 58, 30, SHOULD, _("Should fall"))
    seen = shares.sum(axis=0) / max(count, 1)
    edges = np.linspace(MARGIN, RIGHT, len(IDEAL) + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    scale = 60 / max(seen.max(), IDEAL.max())
    for share, half_width, colour in ((IDEAL, 16, SHOULD), (seen, 8, BLUE)):
        height = share * scale
        sheet.boxes(middles - half_width, middles + half_width, floor - height / 2, height, colour)
    for x, share, ideal in zip(middles, seen, IDEAL, strict=True):
        y = floor - scale * max(share, ideal) - 6
        sheet.text(x, y, f"{share:.0%}", BLUE, size=SMALL, align="center")
    sheet.line([MARGIN, RIGHT], [floor, floor], MUTED, 0.5)
    for x, level in zip(edges[1:-1], LEVELS, strict=True):
        sheet.line([x, x], [floor, floor + 3], MUTED, 0.5)
        sheet.text(x, floor + 9, f"{level:.0%}", size=SMALL, align="center")
    sheet.caption(MARGIN, floor + 21, _("← lower"), "left")
    sheet.caption(middles[3], floor + 21, _("Your six numbers"))
    sheet.caption(RIGHT, floor + 21, _("higher →"), "right")


def _running_test(sheet: Sheet, actual: Floats, expected: Floats, variance: Floats) -> None:
    sheet.text(MARGIN, 156, _("Your points against those you expected"), size=TITLE, bold=True)
    _key(sheet, MARGIN, 171, BLUE, _("Scored, L"))
    _key(sheet, MARGIN + 66, 171, SHOULD, _("Expected, M ± 2√N"))
    scored, mean, spread = (from_zero(np.cumsum(each)) for each in (actual, expected, variance))
    upper, lower = mean + 2 * np.sqrt(spread), mean - 2 * np.sqrt(spread)
    series = np.array([scored, upper, lower])
    plot = Timeline.draw(sheet, series, RIGHT - 6, 182, 282, _("Forecasts"))
    sheet.area(*plot.path(upper), plot.path(lower)[1], ORANGE + "66")
    sheet.line(*plot.path(mean), INK, 0.7, dashed=True)
    x, y = plot.path(scored)
    sheet.line(x, y, BLUE, 1.8)
    sheet.dots(x[-1], y[-1], BLUE, 6)
    reading = _("Below the band: hedge more. Above it: hedge less.")
    sheet.caption((MARGIN + RIGHT) / 2, 312, reading)


def _key(sheet: Sheet, x: float, y: float, colour: str, meaning: Text) -> None:
    sheet.boxes(x, x + 8, y, 8, colour)
    sheet.caption(x + 11, y, meaning, "left")
