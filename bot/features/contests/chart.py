"""The race for a season: the leaders' running totals."""

from collections.abc import Sequence

import numpy as np

from bot.charts.canvas import BLUE, BODY, GREEN, INK, MUTED, ORANGE, PINK, RED, RIGHT, SKY, Canvas
from bot.charts.fonts import name_or_place, shorten, width_of
from bot.charts.timeline import Timeline, from_zero
from questions.i18n import ENGLISH, Language, Text, _, render
from questions.scoring import Floats

COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, SKY, "#6a3d9a", "#8c6d31")
PLOT_HEIGHT = 170
NAME_WIDTH = 58
LABEL_HEIGHT = 12


def race_chart(
    title: Text | str,
    names: Sequence[Text | str],
    totals: Floats,
    crowd: Floats | None,
    language: Language = ENGLISH,
) -> bytes:
    """Totals are cumulative points, a row for each player, leaders first."""
    shown = [render(name, language) for name in names]
    runners = [
        (shorten(name_or_place(name, place), NAME_WIDTH, BODY), from_zero(row), colour)
        for place, (name, row, colour) in enumerate(zip(shown, totals, COLOURS, strict=False), 1)
    ]
    if crowd is not None:
        runners.append((_("Crowd").render(language), from_zero(crowd), MUTED))
    canvas = Canvas(language)
    top = canvas.heading(render(title, language)) + 10
    bottom = top + PLOT_HEIGHT
    series = np.array([row for _name, row, _colour in runners] or [np.zeros(1)])
    names_width = max((width_of(name, BODY) for name, *_rest in runners), default=0)
    names_left = RIGHT - names_width
    plot = Timeline(series, names_left - 16, top, bottom)
    plot.draw_grid(canvas, _("Questions"))
    heights = spread(plot.y(series[:, -1]), top, bottom)
    for index, (name, row, colour) in reversed(list(enumerate(runners))):
        x, y = plot.path(row)
        canvas.line(x, y, colour, 1.3 if index else 2.2, dashed=colour == MUTED)
        canvas.line([x[-1], names_left - 6], [y[-1], heights[index]], colour, 0.5)
        canvas.dots(names_left - 6, heights[index], colour, 6)
        canvas.text(names_left, heights[index], name, MUTED if colour == MUTED else INK)
    return canvas.png(bottom + 28)


def spread(wanted: Floats, top: float, bottom: float) -> Floats:
    """Heights near those wanted and in their order, far enough apart for a label each."""
    order = np.argsort(wanted, kind="stable")
    stack = LABEL_HEIGHT * np.arange(len(wanted))
    packed = np.clip(np.maximum.accumulate(wanted[order] - stack), top, bottom - stack[-1])
    heights = np.empty(len(wanted))
    heights[order] = packed + stack
    return heights
