"""A player's calibration: where answers fell, and Brown's test over time."""

from typing import NamedTuple

import numpy as np

from bot.charts.canvas import BLUE, INK, MARGIN, MUTED, ORANGE, RIGHT, SMALL, TITLE, Canvas, tint
from bot.charts.timeline import Timeline, from_zero
from questions.i18n import Language, Text, _, ngettext
from questions.question import LEVELS
from questions.scoring import Assessment, Comparison, Floats, Ints, chances
from questions.scoring.chance_advice import Played

IDEAL = np.diff([0, *LEVELS, 1])
FIFTHS = ("0–20%", "20–40%", "40–60%", "60–80%", "80–100%")
SHOULD = tint(ORANGE, 0.4)


class _Bars(NamedTuple):
    name: Text
    colour: str
    shares: Floats


def calibration_chart(
    record: Assessment, comparison: Comparison | None, language: Language
) -> bytes:
    canvas = Canvas(language)
    if comparison:
        title = _("Where your answers fell")
        bars = [_Bars(_("Then"), MUTED, comparison.then), _Bars(_("Now"), BLUE, comparison.now)]
    else:
        count = len(record)
        title = ngettext(
            "Where your answer fell", "Where your {total} answers fell", count, total=count
        )
        bars = [_Bars(_("Did fall"), BLUE, record.shares)]
    canvas.text(MARGIN, 15, title, size=TITLE, bold=True)
    _intervals(canvas, bars)
    _running_test(canvas, record.actual, record.expected, record.variance)
    return canvas.png(322)


def chance_chart(played: Played, language: Language) -> bytes:
    """How often it was yes, for each fifth of the chances that the player could give."""
    canvas, floor, scale = Canvas(language), 112, 62
    canvas.text(MARGIN, 15, _("Yes/no: what you said, and what happened"), size=TITLE, bold=True)
    canvas.key(30, (SHOULD, _("Your chance of yes")), (BLUE, _("How often it was yes")))
    edges = np.linspace(MARGIN, RIGHT, len(FIFTHS) + 1)
    fifth = fifths(played.chance)
    for place, x in enumerate((edges[:-1] + edges[1:]) / 2):
        canvas.text(x, floor + 9, FIFTHS[place], size=SMALL, align="center")
        if not (own := fifth == place).any():
            continue
        said, happened = played.chance[own].mean(), played.outcome[own].mean()
        for share, half_width, colour in ((said, 18, SHOULD), (happened, 8, BLUE)):
            height = max(share * scale, 1)
            canvas.boxes(x - half_width, x + half_width, floor - height / 2, height, colour)
        count = _("{hits} of {answers}", hits=int(played.outcome[own].sum()), answers=own.sum())
        y = floor - scale * max(said, happened) - 6
        canvas.text(x, y, count, BLUE, size=SMALL, align="center")
    canvas.line([MARGIN, RIGHT], [floor, floor], MUTED, 0.5)
    canvas.caption(
        (MARGIN + RIGHT) / 2, floor + 21, _("In the long run, the heights should match.")
    )
    _running_test(canvas, chances.points(*played), *chances.expected(played.chance, played.weight))
    return canvas.png(322)


def fifths(chance: Floats) -> Ints:
    """A chance on a boundary goes to the fifth further from 50%, so 20% and 80% match.

    >>> fifths(np.array([0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1])).tolist()
    [0, 0, 1, 1, 2, 3, 4, 4]
    """
    return np.digitize(chance, [0.2, 0.4], right=True) + np.digitize(chance, [0.6, 0.8])


def _intervals(canvas: Canvas, bars: list[_Bars]) -> None:
    floor, seen = 112, [each.shares.sum(axis=0) / max(len(each.shares), 1) for each in bars]
    edges = np.linspace(MARGIN, RIGHT, len(IDEAL) + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    scale = 60 / max(np.max(seen), IDEAL.max())
    canvas.boxes(middles - 16, middles + 16, floor - IDEAL * scale / 2, IDEAL * scale, SHOULD)
    canvas.key(30, *((each.colour, each.name) for each in bars), (SHOULD, _("Should fall")))
    for place, (each, share) in enumerate(zip(bars, seen, strict=True)):
        left, height = middles + 12 * (place - len(bars) / 2), share * scale
        canvas.boxes(left + 0.5, left + 11.5, floor - height / 2, height, each.colour)
    if len(bars) == 1:
        for x, share, top in zip(middles, seen[0], np.maximum(seen[0], IDEAL), strict=True):
            canvas.text(
                x, floor - scale * top - 6, f"{share:.0%}", BLUE, size=SMALL, align="center"
            )
    canvas.line([MARGIN, RIGHT], [floor, floor], MUTED, 0.5)
    for x, level in zip(edges[1:-1], LEVELS, strict=True):
        canvas.line([x, x], [floor, floor + 3], MUTED, 0.5)
        canvas.text(x, floor + 9, f"{level:.0%}", size=SMALL, align="center")
    canvas.caption(MARGIN, floor + 21, _("← lower"), "left")
    canvas.caption(middles[3], floor + 21, _("Your six numbers"))
    canvas.caption(RIGHT, floor + 21, _("higher →"), "right")


def _running_test(canvas: Canvas, actual: Floats, expected: Floats, variance: Floats) -> None:
    canvas.text(MARGIN, 156, _("Brown's test: L against M"), size=TITLE, bold=True)
    canvas.key(171, (BLUE, _("Result, L")), (SHOULD, _("Expected, M ± 2√N")))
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
    reading = _("Below the band: too sure. Above it: too cautious.")
    canvas.caption((MARGIN + RIGHT) / 2, 312, reading)
