"""The report's charts. Positions are percentages, so they fit any width at one font size."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.features.report.elements import tag
from bot.telegram.html import Html
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import NO, YES, Breaks, ScoringSpec
from questions.scoring.scale import position

# Shares of the width: the room at each end for a mark, and where labels stop being centred.
_MARGIN, _NEAR_END = 0.015, 0.15
# Keeps a range of no width in sight.
_SLIVER = 0.002


class Bar(NamedTuple):
    label: Text
    actual: float
    expected: float


def percent(share: float) -> Text:
    return _("{percent}%", percent=round(100 * share))


def _at(share: float) -> str:
    return f"{100 * share:.2f}%"


def _span(start: float, end: float, style: str, y: int) -> Html:
    return tag("line", x1=_at(start), x2=_at(end), y1=y, y2=y, class_=style)


def _label(text: object, x: float, y: int, style: str) -> Html:
    anchor = "start" if x < _NEAR_END else "end" if x > 1 - _NEAR_END else "middle"
    return tag("text", text, x=_at(x), y=y, text_anchor=anchor, class_=style)


def crowd_and_answer(
    crowd: Breaks, answer: float | None, spec: ScoringSpec, notation: Notation
) -> Html:
    """The crowd's 98% and 60% ranges, or its chance of yes, on an axis that reaches the answer."""
    values = [spec.low, spec.high, *crowd, *([] if answer is None else [answer])]
    w, first, last = position(values, spec), _MARGIN, 1 - _MARGIN
    x = (first + (last - first) * (w - w.min()) / (w.max() - w.min())).tolist()
    p01, p20, _p40, _p60, p80, p99 = x[2:8]
    if kind_of(spec).has_range:
        ends = notation.rounded(min(values)), notation.rounded(max(values))
        marks = [_span(p01, p99, "wide", 32), _span(p20 - _SLIVER, p80 + _SLIVER, "likely", 32)]
    else:
        ends = notation.quantity(NO), notation.quantity(YES)
        marks = [_span(first, p01, "likely", 32)]
    if answer is not None:
        marks.append(tag("circle", cx=_at(x[-1]), cy=32, r=6, class_="answer"))
        shown = notation.number(answer) if notation.unit else notation.quantity(answer)
        marks.append(_label(shown, x[-1], 15, "answer"))
    labels = _label(ends[0], first, 58, "end"), _label(ends[1], last, 58, "end")
    return tag("svg", _span(first, last, "axis", 32), *marks, *labels, height=62)


def bars(rows: Iterable[Bar], actual: Text, expected: Text) -> Html:
    """Each share as a bar, with a tick where it should be."""

    def row(bar: Bar) -> Html:
        x = _at(bar.expected)
        tick = tag("line", x1=x, x2=x, y1=0, y2=22, class_="tick")
        drawn = _span(0, 1, "track", 11), _span(0, bar.actual, "likely", 11), tick
        return tag(
            "tr",
            tag("th", bar.label),
            tag("td", tag("svg", *drawn, height=22), class_="bar"),
            tag("td", tag("b", percent(bar.actual))),
            tag("td", percent(bar.expected), class_="quiet"),
        )

    head = tag("tr", tag("th", colspan=2), tag("th", actual), tag("th", expected))
    return tag("table", tag("thead", head), tag("tbody", *map(row, rows)), class_="bars")
