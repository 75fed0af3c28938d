"""A scored table as JSON or CSV, written by column, and a slice at a time to keep memory flat."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from questions.files.cells import date_cell, text_cell
from questions.files.forecasts import Forecasts, Results, score_crowds
from questions.question import BREAK_NAMES, Kind
from questions.scoring import Ints

SLICE = 5_000
_ADVICE = ("L", "M", "N", "verdict", "coach")


class _Labels(NamedTuple):
    """A column of users' texts, as places in a list, so that each is escaped only once."""

    texts: list[str]
    places: Ints


Columns = dict[str, NDArray[Any] | _Labels]


def as_json(results: Results) -> Iterator[bytes]:
    lists = {"forecasts": _forecasts(results), "players": _players(results)}
    lists["crowd"] = _crowd(results.forecasts)
    for index, (title, columns) in enumerate(lists.items()):
        yield b'%s"%s":[' % (b"]," if index else b"{", title.encode())
        first, *rest = (b'"%s":' % name.encode() for name in columns)
        before = [b",{" + first, *(b"," + name for name in rest)]
        for number, rows in enumerate(_rows(columns, before, b"}", _strings, _numbers)):
            yield rows if number else rows[1:]
    yield b"]}\n"


def as_csv(results: Results, each: bool) -> Iterator[bytes]:
    columns = _forecasts(results) if each else _players(results)
    yield ",".join(columns).encode() + b"\n"
    yield from _rows(
        columns,
        [b"", *[b","] * (len(columns) - 1)],
        b"\n",
        lambda texts: [text_cell(text).encode() for text in texts],
        lambda values: _numbers(values).replace(b"null", b"").replace(b'"', b""),
    )


def _rows(
    columns: Columns,
    before: list[bytes],
    end: bytes,
    escape: Callable[[list[str]], list[bytes]],
    spell: Callable[[NDArray[Any]], bytes],
) -> Iterator[bytes]:
    """Slices of rows. Each cell follows its column's `before`, and each row ends with `end`."""
    escaped = {
        name: np.fromiter(escape(column.texts), object)[column.places]
        for name, column in columns.items()
        if isinstance(column, _Labels)
    }
    row = [*(piece for text in before for piece in (text, b"")), end]
    count = len(columns["points"])
    for start in range(0, count, SLICE):
        rows, pieces = slice(start, start + SLICE), row * min(SLICE, count - start)
        for place, (name, column) in enumerate(columns.items()):
            pieces[2 * place + 1 :: len(row)] = (
                escaped[name][rows].tolist()
                if isinstance(column, _Labels)
                else spell(column[rows]).split(b",")
            )
        yield b"".join(pieces)


def _strings(texts: list[str]) -> list[bytes]:
    """Each as JSON. An indented list has one on each line."""
    return orjson.dumps(texts, option=orjson.OPT_INDENT_2)[4:-2].split(b",\n  ")


def _numbers(values: NDArray[Any]) -> bytes:
    """Numbers or single words, with commas between. orjson spells them as repr does, but faster."""
    given = values.tolist() if values.dtype == object else np.ascontiguousarray(values)
    return orjson.dumps(given, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _forecasts(results: Results) -> Columns:
    forecasts = results.forecasts
    return {
        "question_id": _Labels(forecasts.question_ids, forecasts.question),
        **_who(forecasts, forecasts.player),
        "points": results.points,
        "expected": results.expected,
        "variance": results.variance,
    }


def _players(results: Results) -> Columns:
    standings, order = results.standings, results.standings.player
    columns: Columns = {
        **_who(results.forecasts, order),
        "rank": np.where(standings.rank, standings.rank, np.array(None)),
        "answered": standings.answered,
        "points": standings.points,
        **{name: results.advice.columns[name][order] for name in _ADVICE},
    }
    for name in _ADVICE if results.chance_advice else ():
        values = [getattr(advice, name) for advice in results.chance_advice]
        columns[f"yes_no_{name}"] = np.fromiter(values, object)[order]
    return columns


def _crowd(forecasts: Forecasts) -> Columns:
    crowds = score_crowds(forecasts)
    breaks: NDArray[Any] = crowds.breaks
    if (dated := (forecasts.kinds == Kind.DATE)[crowds.question]).any():
        breaks = breaks.astype(object)
        breaks[dated] = np.frompyfunc(date_cell, 1, 1)(breaks[dated])
    return {
        "question_id": _Labels(forecasts.question_ids, crowds.question),
        **dict(zip(BREAK_NAMES, breaks.T, strict=True)),
        "points": crowds.points,
    }


def _who(forecasts: Forecasts, player: Ints) -> Columns:
    lists = {"player": forecasts.names, "player_id": forecasts.player_ids}
    return {name: _Labels(texts, player) for name, texts in lists.items() if texts is not None}
