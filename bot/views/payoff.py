"""A forecast's pay-off table."""

import math
from collections.abc import Callable
from decimal import Decimal

from bot.html import Html, html, lines
from bot.views.rules import signed
from questions.question import Breaks, Terms
from questions.scoring import Payoff, Rule, payoff_table


def payoff(rule: Rule, breaks: Breaks, terms: Terms, show: Callable[[float], str]) -> Html:
    """What each answer would pay. show formats a value of the answer."""
    table = payoff_table(rule, breaks, terms)
    edges = [row.start for row in table.rows[1:]]
    widened = set(edges) - set(breaks) if table.level and not terms.step else set()

    def label(value: float) -> str:
        short = _shortened(value, edges) if value in widened else value
        return show(value) if short == value else f"≈{show(short)}"

    amounts = [signed(row.points) for row in table.rows]
    width = max(map(len, amounts))
    rows = (
        html(
            "<code>{amount}</code>  {answers}",
            amount=amount.rjust(width),
            answers=_answers(row, terms.step, label),
        )
        for amount, row in zip(amounts, table.rows, strict=True)
    )
    return lines(
        html("<b>Your points if the answer is…</b>"),
        *rows,
        None if table.level else html("<i>Exact at these answers; points vary in between.</i>"),
        html("<i>Very close numbers are spread over 2% of the range.</i>") if widened else None,
    )


def _shortened(edge: float, edges: list[float]) -> float:
    """An edge that the floor made, cut to the digits that set it well apart from the others."""
    room = min(abs(edge - other) for other in edges if other != edge) if len(edges) > 1 else 0
    roundings = (float(f"{edge:.{digits}g}") for digits in range(4, 17))
    return next((short for short in roundings if abs(short - edge) < room / 100), edge)


def _answers(row: Payoff, step: float, show: Callable[[float], str]) -> str:
    if row.start == row.end:
        return show(row.start)
    if math.isinf(row.start):
        return "anything" if math.isinf(row.end) else f"under {show(row.end)}"
    if math.isinf(row.end):
        return f"{show(row.start)} or more"
    if not step:
        return f"{show(row.start)} to under {show(row.end)}"
    if row.end - row.start < 1.5 * step:
        return show(row.start)
    last = float(Decimal(str(row.end)) - Decimal(str(step)))
    return f"{show(row.start)} to {show(last)}"
