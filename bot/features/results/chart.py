"""A closed question: the bands of the crowd, its teams and its players, and any answer."""

import math
from collections.abc import Sequence

import numpy as np

from bot.charts.axis import Axis
from bot.charts.canvas import (
    BLUE,
    BODY,
    GREEN,
    GRID,
    MARGIN,
    MUTED,
    ORANGE,
    RED,
    RIGHT,
    Canvas,
    tint,
)
from bot.charts.fonts import legible, name_or_place, shorten, width_of
from bot.charts.timeline import signed
from bot.features.results.views import MAX_NAMED
from questions.i18n import Language, _, ngettext, render
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.scoring import Floats, position
from questions.scoring.chances import chances_in
from questions.scoring.standings import evenly_spaced

NAMED_OF_MANY = 8
MAX_THIN_ROWS = 40
MAX_TEAMS = 6
NAME_WIDTH, ANSWER_WIDTH = 68, 220
ROW = 16
SLIVER = 3
# The two breaks that each layer of a bar joins, its share of the bar's height, and its tint.
LAYERS = ((0, 5, 0.45, 0.3), (1, 4, 1.0, 0.55), (2, 3, 1.0, 1.0))
FENCE = 2.5  # How many typical forecasts' widths the view stretches to take in an outlier.


def result_chart(
    title: str,
    names: Sequence[str],
    breaks: Floats,
    points: Floats | None,
    crowd: Breaks | None,
    answer: float | None,
    spec: ScoringSpec,
    notation: Notation,
    language: Language,
    teams: Sequence[tuple[str, Breaks]] = (),
    players: int = 0,
) -> bytes:
    """Players come best first, or with no points low to high. A large field is sampled.

    `players` is the size of a field of which `breaks` is a sample already.
    """
    breaks = np.reshape(breaks, (-1, 6))
    named = len(breaks) if len(breaks) <= MAX_NAMED else 0 if points is None else NAMED_OF_MANY
    others = (players or len(breaks)) - named
    sample = breaks[evenly_spaced(named, len(breaks), MAX_THIN_ROWS)]
    pooled = np.reshape(crowd if crowd is not None and len(breaks) != 1 else (), (-1, 6))
    labels = [shorten(name_or_place(names[i], i + 1), NAME_WIDTH, BODY) for i in range(named)]
    scores = [] if points is None else [signed(earned) for earned in points[:named]]
    more = ngettext("{count} more,\nbest first", "{count} more,\nbest first", others, count=others)
    if points is None:
        more = ngettext("{n} player,\nlow to high", "{n} players,\nlow to high", others)
    teams = [teams[i] for i in evenly_spaced(0, len(teams), MAX_TEAMS)]
    team_pools = np.reshape([pool for _team, pool in teams], (-1, 6))
    team_labels = [
        shorten(name_or_place(team, place), NAME_WIDTH, BODY, bold=True)
        for place, (team, _pool) in enumerate(teams, 1)
    ]
    rest = more.render(language).splitlines() if others else []
    crowd_label = _("Crowd").render(language)
    widths = [width_of(label, BODY, bold=True) for label in team_labels]
    left = (
        MARGIN + 8 + max(widths + [width_of(each, BODY) for each in [crowd_label, *labels, *rest]])
    )
    ends = [signed(points[named]), signed(points[-1])] if others and points is not None else []
    right = RIGHT - 8 - max(width_of(score, BODY) for score in ["0", *scores, *ends])
    shown = position(np.concatenate([pooled, team_pools, breaks[:named], sample]), spec)
    fell = math.inf if answer is None else float(position(np.array(answer), spec))
    axis = Axis(spec, *view(shown, fell), left, right)
    has_range, draw = kind_of(spec).has_range, _bars
    if not has_range:
        axis, draw = Axis(spec, -0.07, 1.07, left, right), _chances

    canvas = Canvas(language)
    top = canvas.heading(title) + (6 if answer is None else 20)
    teams_top = top + (ROW + 4) * len(pooled)
    players_top = teams_top + ROW * len(teams) + 4 * bool(teams)
    sample_top = players_top + ROW * named + 4
    thin = float(np.clip(64 / max(len(sample), 1), 2, 6))
    bottom = sample_top + thin * len(sample)
    for x, label in axis.ticks(notation, language):
        canvas.line([x, x], [top, bottom + 2], GRID, 0.6)
        canvas.caption(x, bottom + 9, label)
    if len(pooled):
        canvas.text(MARGIN, top + ROW / 2, crowd_label, bold=True)
        draw(canvas, axis, pooled, top, ROW, ORANGE)
    draw(canvas, axis, team_pools, teams_top, ROW, GREEN)
    for row, label in enumerate(team_labels):
        canvas.text(MARGIN, teams_top + ROW * (row + 0.5), label, bold=True)
    draw(canvas, axis, breaks[:named], players_top, ROW, BLUE)
    for row, label in enumerate(labels):
        canvas.text(MARGIN, players_top + ROW * (row + 0.5), label)
    for row, score in enumerate(scores):
        canvas.text(RIGHT, players_top + ROW * (row + 0.5), score, align="right")
    if others:
        draw(canvas, axis, sample, sample_top, thin, BLUE)
        for row, words in enumerate(rest):
            canvas.text(MARGIN, (sample_top + bottom) / 2 - 5.5 + 11 * row, words, MUTED)
        for score, y in zip(ends, (sample_top + 4, bottom - 4), strict=False):
            canvas.text(RIGHT, y, score, MUTED, align="right")
    if answer is not None:
        _answer(canvas, axis, answer, notation, top, bottom)
    if has_range:
        _key(canvas, bottom + 25)
    else:
        canvas.caption((left + right) / 2, bottom + 23, _("Chance of yes"))
    if spec.log:
        canvas.caption(RIGHT, bottom + 25, _("log scale"), "right")
    return canvas.png(bottom + 36)


def view(forecasts: Floats, answer: float) -> tuple[float, float]:
    """The positions to show: most of the forecasts, and the answer unless it would crush them."""
    if not len(forecasts):
        forecasts = np.linspace(0, 1, 6)[np.newaxis]
    # The inner medians, so that of two players the wilder does not set the scale.
    start = float(np.quantile(forecasts[:, 0], 0.5, method="higher"))
    end = float(np.quantile(forecasts[:, 5], 0.5, method="lower"))
    start, end = sorted((start, end))
    typical = max(end - start, 0.02, 1e-9 * abs(end))
    near = forecasts[(forecasts >= start - FENCE * typical) & (forecasts <= end + FENCE * typical)]
    if len(forecasts) > MAX_NAMED + 1:
        near = np.quantile(near, [0.02, 0.98])
    reach = max(2 * FENCE * typical, 1)
    wanted = [start, end, *near, *([answer] if start - reach <= answer <= end + reach else [])]
    span = max(wanted) - min(wanted)
    room = 0.04 * max(span, typical) if span else max(0.2, typical)
    return min(wanted) - room, max(wanted) + room


def _bars(canvas: Canvas, axis: Axis, breaks: Floats, top: float, row: float, colour: str) -> None:
    exact = axis.x(breaks)
    x = np.clip(exact, axis.left, axis.right)
    y = top + row * (np.arange(len(breaks)) + 0.5)
    height = 9 if row == ROW else 0.75 * row
    for first, last, share, strength in LAYERS:
        # Equal breaks still leave a sliver, unless they are out of view.
        seen = (exact[:, last] >= axis.left) & (exact[:, first] <= axis.right)
        sliver = np.maximum(SLIVER * (row == ROW) + 1 - (x[:, last] - x[:, first]), 0) / 2 * seen
        tall = height * (share if row == ROW else 1)
        canvas.boxes(x[:, first] - sliver, x[:, last] + sliver, y, tall, tint(colour, strength))
    for cut, edge, shape in (
        (exact[:, 0] < axis.left, axis.left - 3, "<"),
        (exact[:, 5] > axis.right, axis.right + 3, ">"),
    ):
        canvas.dots(np.full(cut.sum(), edge), y[cut], colour, min(height, 4.5), shape)


def _chances(
    canvas: Canvas, axis: Axis, breaks: Floats, top: float, row: float, colour: str
) -> None:
    """Each chance is a dot, on a stem from 50%."""
    x, even = axis.x(chances_in(breaks)), axis.x(0.5)
    y = top + row * (np.arange(len(breaks)) + 0.5)
    canvas.boxes(np.minimum(x, even), np.maximum(x, even), y, min(row / 2, 3), tint(colour, 0.4))
    canvas.dots(x, y, colour, min(row, 7))


def _answer(
    canvas: Canvas, axis: Axis, answer: float, notation: Notation, top: float, bottom: float
) -> None:
    language = canvas.language
    quantity = legible(render(notation.quantity(answer), language)) or notation.number(answer)
    label = _("Answer: {answer}", answer=quantity).render(language)
    label = shorten(label, ANSWER_WIDTH, BODY, bold=True)
    x = float(axis.x(answer))
    if x < axis.left:
        canvas.text(MARGIN, top - 9, f"← {label}", RED, bold=True)
    elif x > axis.right:
        canvas.text(RIGHT, top - 9, f"{label} →", RED, bold=True, align="right")
    else:
        half = width_of(label, BODY, bold=True) / 2
        centre = min(max(x, MARGIN + half), RIGHT - half)
        canvas.text(centre, top - 10, label, RED, bold=True, align="center")
        canvas.line([x, x], [top - 2, bottom + 2], RED, 1.3)


def _key(canvas: Canvas, y: float) -> None:
    keys = ((MARGIN, "1–99%"), (MARGIN + 55, "20–80%"), (MARGIN + 115, "40–60%"))
    for (x, meaning), (*_breaks, share, strength) in zip(keys, LAYERS, strict=True):
        canvas.boxes(x, x + 12, y, 8 * share, tint(BLUE, strength))
        canvas.caption(x + 15, y, meaning, "left")
