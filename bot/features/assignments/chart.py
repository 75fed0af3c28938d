"""A class's calibration, with a panel for each arm."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.charts.canvas import BLUE, MARGIN, MUTED, RIGHT, SMALL, TITLE, Canvas
from bot.features.advice.chart import FIFTHS, IDEAL, SHOULD, fifths
from questions.i18n import Language, Text, _
from questions.kinds import kind_of
from questions.question import LEVELS
from questions.scoring import Floats
from storage.scores import player_record
from storage.tables import PracticeItem

_PANEL, _FLOOR, _TALLEST = 134, 102, 54


class _Bars(NamedTuple):
    """What calibration would give, and what was seen. NaN is a bar with no forecasts."""

    expected: Floats
    seen: Floats


def arms_chart(arms: Sequence[tuple[Text, Sequence[PracticeItem]]], language: Language) -> bytes:
    """Yes/no questions have panels of their own. Panels of a kind share their scale."""
    canvas, top = Canvas(language), 0
    ranged = [(name, own) for name, items in arms if (own := _of_kind(items, yes_no=False))]
    intervals = [(name, _intervals(own)) for name, own in ranged]
    highest = max((np.max(bars) for _name, bars in intervals), default=1)
    for name, bars in intervals:
        edges = _panel(canvas, top, name, bars, highest, (_("Did fall"), _("Should fall")))
        for x, level in zip(edges[1:-1], LEVELS, strict=True):
            canvas.line([x, x], [top + _FLOOR, top + _FLOOR + 3], MUTED, 0.5)
            canvas.text(x, top + _FLOOR + 9, f"{level:.0%}", size=SMALL, align="center")
        _caption(canvas, top, _("Where answers fell among the students' six numbers"))
        top += _PANEL
    for name, items in arms:
        if own := _of_kind(items, yes_no=True):
            legend = _("How often it was yes"), _("Chance given")
            edges = _panel(canvas, top, name, _chances(own), 1, legend)
            for x, label in zip((edges[:-1] + edges[1:]) / 2, FIFTHS, strict=True):
                canvas.text(x, top + _FLOOR + 9, label, size=SMALL, align="center")
            _caption(canvas, top, _("Yes/no questions, by the chance given"))
            top += _PANEL
    return canvas.png(top)


def _of_kind(items: Sequence[PracticeItem], *, yes_no: bool) -> list[PracticeItem]:
    return [item for item in items if kind_of(item.spec).has_range != yes_no]


def _intervals(items: Sequence[PracticeItem]) -> _Bars:
    return _Bars(IDEAL, player_record.of_items(items).shares.mean(axis=0))


def _chances(items: Sequence[PracticeItem]) -> _Bars:
    said, happened = np.array([(item.breaks[0], item.answer) for item in items if item.breaks]).T
    fifth = fifths(said)
    counts = np.bincount(fifth, minlength=len(FIFTHS))
    sums = (np.bincount(fifth, each, len(FIFTHS)) for each in (said, happened))
    return _Bars(*(each / np.where(counts, counts, np.nan) for each in sums))


def _panel(
    canvas: Canvas, top: float, title: Text, bars: _Bars, highest: float, legend: tuple[Text, Text]
) -> Floats:
    """Returns the edges of its bars."""
    floor, scale = top + _FLOOR, _TALLEST / highest
    canvas.text(MARGIN, top + 14, title, size=TITLE, bold=True)
    canvas.key(top + 28, (BLUE, legend[0]), (SHOULD, legend[1]))
    edges = np.linspace(MARGIN, RIGHT, len(bars.seen) + 1)
    for x, expected, seen in zip((edges[:-1] + edges[1:]) / 2, *bars, strict=True):
        if np.isnan(seen):
            continue
        for share, half_width, colour in ((expected, 16, SHOULD), (seen, 6, BLUE)):
            canvas.boxes(
                x - half_width, x + half_width, floor - share * scale / 2, share * scale, colour
            )
        y = floor - scale * max(expected, seen) - 6
        canvas.text(x, y, f"{seen:.0%}", BLUE, size=SMALL, align="center")
    canvas.line([MARGIN, RIGHT], [floor, floor], MUTED, 0.5)
    return edges


def _caption(canvas: Canvas, top: float, words: Text) -> None:
    canvas.caption((MARGIN + RIGHT) / 2, top + _FLOOR + 21, words)
