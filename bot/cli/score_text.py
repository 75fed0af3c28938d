"""A scored table as people read it. Lines are plain text, so a name is never taken for markup."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len, set_cell_size

from bot.cli.files import counted
from bot.views.advice import advice_words
from bot.views.rules import signed
from questions.notation import Notation
from questions.scoring import tenths
from questions.tables.forecasts import Forecasts
from questions.tables.results import Results

WIDEST_TEXT = 40
EXAMPLES = 5


def report(results: Results, each: bool) -> Iterator[str]:
    forecasts = results.forecasts
    if results.standings:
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
    yield from forecasts.notes


def _standings(results: Results) -> Iterator[str]:
    names, standings = _distinct_names(results.forecasts), results.standings
    yield from _aligned(
        _numbers("Rank", [str(standing.rank or "-") for standing in standings]),
        _texts("Player", [names[standing.player] for standing in standings]),
        _numbers("Answered", [f"{standing.answered:,}" for standing in standings]),
        _numbers("Points", [signed(standing.points) for standing in standings]),
        _numbers("L", [signed(standing.advice.L) for standing in standings]),
        _numbers("M", [signed(standing.advice.M) for standing in standings]),
        _numbers("N", [f"{standing.advice.N:,.0f}" for standing in standings]),
        ["Advice", *(advice_words(standing.advice) for standing in standings)],
    )
    yield "\nL is earned, M expected and N the variance, in quadratic points under every rule."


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


def _numbers(title: str, cells: list[str]) -> list[str]:
    widest = max(len(title), *map(len, cells))
    return [cell.rjust(widest) for cell in (title, *cells)]


def _aligned(*columns: list[str]) -> Iterator[str]:
    return map("  ".join, zip(*columns, strict=True))
