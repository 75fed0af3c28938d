"""A scored table as people read it. Lines are plain text, so a name is never taken for markup."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size

from bot.cli.output import counted
from bot.cli.score_machine import slices
from questions.files.forecasts import Forecasts, Results
from questions.notation import Notation
from questions.scoring import Advice, tenths

WIDEST_TEXT = 40
EXAMPLES = 5


def report(results: Results, each: bool) -> Iterator[str]:
    forecasts = results.forecasts
    if len(results.points):
        yield (
            f"{counted(len(results.points), 'forecast')} of "
            f"{counted(len(np.flatnonzero(np.bincount(forecasts.question))), 'question')} by "
            f"{counted(len(forecasts.names), 'player')}, under the {forecasts.rule} rule\n"
        )
        yield from _each_forecast(results) if each else _standings(results)
    yield from notes(forecasts)


def notes(forecasts: Forecasts) -> Iterator[str]:
    """Whatever was assumed or left out."""
    if len(lines := forecasts.unanswered_lines):
        shown = ", ".join(map(str, lines[:EXAMPLES])) + ", …" * (len(lines) > EXAMPLES)
        label = "line" if len(lines) == 1 else "lines"
        yield f"{counted(len(lines), 'row')} with no answer yet, left unscored: {label} {shown}."
    if unranked := np.count_nonzero(~forecasts.ranked):
        yield f"{counted(int(unranked), 'unranked row')} counted for advice but not for points."
    if len(derived := np.flatnonzero(forecasts.derived)):
        yield (
            f"No range was given for {counted(len(derived), 'question')}, so one was derived from "
            "the players' p01 and p99.\nAdd low and high columns to set your own."
        )
        for question in derived[:EXAMPLES]:
            ends = (forecasts.scales.low[question], forecasts.scales.high[question])
            low, high = (Notation().number(float(f"{end:.10g}")) for end in ends)
            yield f"  {forecasts.question_ids[question]}: {low} to {high}"
        if len(derived) > EXAMPLES:
            yield f"  and {len(derived) - EXAMPLES:,} more"
    yield from map(str, forecasts.notes)


def _standings(results: Results) -> Iterator[str]:
    standings, advice = results.standings, results.advice.columns
    order = standings.player
    names = np.array(_texts("Player", _distinct_names(results.forecasts)), object)
    # Each format has a place for its column's width.
    figures: dict[str, tuple[NDArray[Any], str]] = {
        "Answered": (standings.answered, "{},"),
        "Points": (tenths(standings.points) / 10, "+{}.1f"),
        "L": (tenths(advice["L"][order]) / 10, "+{}.1f"),
        "M": (tenths(advice["M"][order]) / 10, "+{}.1f"),
        "N": (advice["N"][order], "{},.0f"),
    }
    rank_width = _widest("Rank", standings.rank, "{}")
    titles, cells = [f"{'Rank':>{rank_width}}", names[0]], [f"{{:>{rank_width}}}", "{}"]
    for title, (values, form) in figures.items():
        width = _widest(title, values, form)
        titles.append(title.rjust(width))
        cells.append("{:" + form.format(width) + "}")
    yield "  ".join([*titles, "Advice"])
    for rows in slices(len(order)):
        yield from map(
            "  ".join([*cells, "{}"]).format,
            [rank or "-" for rank in standings.rank[rows].tolist()],
            names[order[rows] + 1].tolist(),
            *(values[rows].tolist() for values, _ in figures.values()),
            map(advice_words, results.advice.of(order[rows])),
        )
    yield "\nL is earned, M expected and N the variance, in quadratic points under every rule."


def advice_words(advice: Advice) -> str:
    remedy = advice.verdict.remedy
    verdict = remedy and {"widen": "hedge more", "narrow": "hedge less"}[remedy]
    coach = advice.coach and f"{advice.coach} ×{advice.factor:.1f}"
    if verdict and coach and remedy != advice.coach:
        verdict, coach = f"{verdict} overall", f"lately {coach}"
    words = ", ".join(filter(None, [verdict, coach, advice.lean and f"guesses {advice.lean}"]))
    return words or ("too early to tell" if advice.too_early else "as expected")


def _each_forecast(results: Results) -> Iterator[str]:
    forecasts = results.forecasts
    ids = _texts("Question", forecasts.question_ids)
    names = _texts("Player", _distinct_names(forecasts))
    yield f"{ids[0]}  {names[0]}  {'Points':>9}"
    columns = (forecasts.question, forecasts.player, tenths(results.points) / 10)
    for question, player, points in zip(*(column.tolist() for column in columns), strict=True):
        yield f"{ids[question + 1]}  {names[player + 1]}  {points:+9.1f}"
    yield ""


def _distinct_names(forecasts: Forecasts) -> list[str]:
    names = [_clipped(name) for name in forecasts.names]
    if forecasts.player_ids is None:
        return names
    bearers = Counter(names)
    return [
        f"{name} ({_clipped(key)})" if key and (bearers[name] > 1 or not name) else name
        for name, key in zip(names, forecasts.player_ids, strict=True)
    ]


def _clipped(text: str) -> str:
    return text if _width(text) <= WIDEST_TEXT else set_cell_size(text, WIDEST_TEXT - 1) + "…"


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _texts(title: str, cells: list[str]) -> list[str]:
    cells = [title, *cells]
    widths = list(map(_width, cells))
    widest = min(max(widths), 2 * WIDEST_TEXT)
    return [cell + " " * (widest - width) for cell, width in zip(cells, widths, strict=True)]


def _widest(title: str, values: NDArray[Any], form: str) -> int:
    ends = (format(end.item(), form.format("")) for end in (values.min(), values.max()))
    return max(len(title), *map(len, ends))
