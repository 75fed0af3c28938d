"""A forecast's pay-off table."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import numpy as np

from bot.telegram.html import Html, html, lines
from bot.text.forecast_words import NumberWords, words_for
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, join_text, localised
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.scoring import Payoff, Rule, payoff_table
from questions.scoring.scale import Scales


def payoff(rule: Rule, breaks: Breaks, spec: ScoringSpec, notation: Notation) -> Html:
    """What each answer would pay."""
    show, words = notation.number, words_for(notation)
    table = payoff_table(rule, breaks, spec)
    shown = table.rows
    if table.level and spec.log and breaks[0] >= 0:
        shown = tuple(_from_zero(row, spec.step) for row in shown if row.end > 0)
        shown = tuple(row for row in shown if row.start < row.end)
    edges = [row.start for row in shown[1:]]
    widened = set(edges) - set(breaks) if table.level and not spec.step else set()

    def label(value: float) -> Text | str:
        short = _shortened(value, edges) if value in widened else value
        return show(value) if short == value else join_text("", ["≈", show(short)])

    amounts = [str(signed(row.points)) for row in shown]
    width = max(map(len, amounts))
    rows = (
        html("<code>{points}</code>  {band}", points=localised(amount.rjust(width)), band=band)
        for amount, band in zip(
            amounts, (_band(r, spec.step, label, words) for r in shown), strict=True
        )
    )
    return lines(
        html("<b>Your points if the answer is…</b>"),
        *rows,
        None if table.level else html("<i>Exact at these answers; points vary in between.</i>"),
        html("<i>Very close values are spread over 2% of the range.</i>") if widened else None,
    )


def off_grid(rule: Rule, breaks: Breaks, spec: ScoringSpec, notation: Notation) -> Text | None:
    """How numbers that lie between a question's steps count."""
    if not spec.step:
        return None
    scales = Scales.of(spec)
    steps = scales.steps(np.array(breaks))
    if not (steps % 1).any():
        return None
    step = notation.number(spec.step)
    if rule in (Rule.CRPS, Rule.PERCENTILE):
        return _(
            "Answers come in steps of {step}, but your numbers count exactly as typed.", step=step
        )
    places = 9 - math.floor(math.log10(spec.step))
    counted = (round(value, places) for value in scales.grid_value(np.ceil(steps)).tolist())
    return _(
        "Answers come in steps of {step}, so your numbers round up and count as {breaks}.",
        step=step,
        breaks=notation.breaks(counted),
    )


def _from_zero(row: Payoff, step: float) -> Payoff:
    """Widening can take a band below zero, where no answer on a log scale is expected."""
    if not -math.inf < row.start < 0:
        return row
    start, size = Decimal(str(row.start)), Decimal(str(step))
    return replace(row, start=float(start + math.ceil(-start / size) * size) if step else 0.0)


def _shortened(edge: float, edges: list[float]) -> float:
    """The edge of a widened band, cut to the digits that set it well apart from the others."""
    room = min(abs(edge - other) for other in edges if other != edge) if len(edges) > 1 else 0
    roundings = (float(f"{edge:.{digits}g}") for digits in range(4, 17))
    return next((short for short in roundings if abs(short - edge) < room / 100), edge)


def _band(
    row: Payoff, step: float, show: Callable[[float], Text | str], words: NumberWords
) -> Text | str:
    if row.start == row.end:
        return _("for {answer}", answer=show(row.start))
    if math.isinf(row.start):
        return _("anything") if math.isinf(row.end) else words.under(show(row.end))
    if math.isinf(row.end):
        return words.or_more(show(row.start))
    if not step:
        return _("{low} to under {high}", low=show(row.start), high=show(row.end))
    if row.end - row.start < 1.5 * step:
        return show(row.start)
    last = float(Decimal(str(row.end)) - Decimal(str(step)))
    return _("{low} to {high}", low=show(row.start), high=show(last))
