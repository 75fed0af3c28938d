"""A scored table as plain text, and the notes on it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size

from bot.cli.output import counted
from questions.files.cells import date_cell
from questions.files.forecasts import Forecasts, Results
from questions.notation import Notation
from questions.question import Kind
from questions.scoring import Advice, Ints, Stage, tenths

WIDEST_TEXT = 40
EXAMPLES = 5
SLICE = 10_000

_WITHOUT_CHANGE = {
    Stage.TOO_EARLY: "too early to tell",
    Stage.IMPROVING: "improving",
    Stage.FIXED: "fixed",
}


def as_table(results: Results, each: bool) -> Iterator[str]:
    """Lines are plain text, so a name is never taken for markup."""
    forecasts = results.forecasts
    if len(results.points):
        yield (
            f"{counted(len(results.points), 'forecast')} of "
            f"{counted(len(np.flatnonzero(np.bincount(forecasts.question))), 'question')} by "
            f"{counted(len(forecasts.names), 'player')}, under the {forecasts.rule} rule\n"
        )
        yield from _each_forecast(results) if each else _standings(results)
        yield from _yes_no_records(results) if results.chance_advice and not each else ()
    yield from notes(forecasts)


def notes(forecasts: Forecasts) -> Iterator[str]:
    """Whatever was assumed or left out."""
    if len(lines := forecasts.unanswered_lines):
        yield f"{counted(len(lines), 'row')} with no answer yet, left unscored: {_lines(lines)}."
    yield from _outside_range(forecasts)
    if unranked := np.count_nonzero(~forecasts.ranked):
        yield f"{counted(int(unranked), 'unranked row')} counted for advice but not for points."
    if len(derived := np.flatnonzero(forecasts.derived)):
        yield (
            f"No range was given for {counted(len(derived), 'question')}, so one was derived from "
            "the players' p01 and p99.\nAdd low and high columns to set your own."
        )
        for question in derived[:EXAMPLES]:
            ends = (forecasts.scales.low[question], forecasts.scales.high[question])
            show = date_cell if forecasts.kinds[question] == Kind.DATE else Notation().digits
            low, high = (show(float(f"{end:.10g}")) for end in ends)
            yield f"  {forecasts.question_ids[question]}: {low} to {high}"
        if len(derived) > EXAMPLES:
            yield f"  and {len(derived) - EXAMPLES:,} more"
    yield from map(str, forecasts.notes)


def _lines(lines: Ints) -> str:
    shown = ", ".join(map(str, lines[:EXAMPLES])) + ", …" * (len(lines) > EXAMPLES)
    return f"{'line' if len(lines) == 1 else 'lines'} {shown}"


def _outside_range(forecasts: Forecasts) -> Iterator[str]:
    """These are scored as written, but often come from a slip of units, such as 45% for 0.45."""
    low, high = (end[forecasts.question] for end in (forecasts.scales.low, forecasts.scales.high))
    beyond = (forecasts.breaks[:, 0] > high) | (forecasts.breaks[:, -1] < low)
    if len(lines := forecasts.lines[beyond]):
        yield (
            f"{counted(len(lines), 'forecast')} wholly outside the question's range, "
            f"scored as written: {_lines(lines)}."
        )
    rows = np.flatnonzero((forecasts.answer < low) | (forecasts.answer > high))
    _questions, first = np.unique(forecasts.question[rows], return_index=True)
    if len(lines := np.sort(forecasts.lines[rows[first]])):
        yield (
            f"{counted(len(lines), 'answer')} outside the question's range, "
            f"scored as written: {_lines(lines)}."
        )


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
    for start in range(0, len(order), SLICE):
        rows = slice(start, start + SLICE)
        yield from map(
            "  ".join([*cells, "{}"]).format,
            [rank or "-" for rank in standings.rank[rows].tolist()],
            names[order[rows] + 1].tolist(),
            *(values[rows].tolist() for values, _ in figures.values()),
            map(advice_words, results.advice.of(order[rows])),
        )
    yield "\nL is earned, M expected and N the variance, in quadratic points under every rule."


def _yes_no_records(results: Results) -> Iterator[str]:
    names = _texts("Player", _distinct_names(results.forecasts))
    yield "\nYes/no questions count in the points above, and have their own L, M, N and advice:\n"
    yield f"{names[0]}  {'Answered':>8}  {'L':>9}  {'M':>9}  {'N':>11}  Advice"
    words = {"widen": "hedge more", "narrow": "hedge less", None: "none"}
    for player in results.standings.player.tolist():
        if (own := results.chance_advice[player]).answered:
            sums = f"{tenths(own.L) / 10:+9.1f}  {tenths(own.M) / 10:+9.1f}  {own.N:11,.0f}"
            yield f"{names[player + 1]}  {own.answered:8,}  {sums}  {words[own.coach]}"


def advice_words(advice: Advice) -> str:
    coach = advice.coach and f"{advice.coach} ×{advice.factor:.1f}"
    words = ", ".join(filter(None, [coach, advice.lean and f"guesses {advice.lean}"]))
    return words or _WITHOUT_CHANGE.get(advice.stage, "no change")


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
