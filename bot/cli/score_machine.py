"""A scored table as JSON or CSV, written a slice at a time to keep memory flat."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from questions.files.cells import text_cell
from questions.files.forecasts import Results

SLICE = 10_000

Columns = dict[str, list[Any]]

_TEXT = ("question_id", "player", "player_id")


def as_json(results: Results) -> Iterator[bytes]:
    yield b'{"forecasts":['
    yield from _json_items(_forecast_slices(results))
    yield b'],"players":['
    yield from _json_items(_player_slices(results))
    yield b"]}\n"


def as_csv(results: Results, each: bool) -> Iterator[bytes]:
    for index, columns in enumerate(_forecast_slices(results) if each else _player_slices(results)):
        rows = zip(*(_csv_cells(name, values) for name, values in columns.items()), strict=True)
        header = [] if index else [",".join(columns)]
        yield "\n".join([*header, *map(",".join, rows), ""]).encode()


def _forecast_slices(results: Results) -> Iterator[Columns]:
    forecasts = results.forecasts
    ids, who = np.array(forecasts.question_ids, object), _who(results)
    for rows in slices(len(results.points)):
        yield {
            "question_id": ids[forecasts.question[rows]].tolist(),
            **{name: column[forecasts.player[rows]].tolist() for name, column in who.items()},
            "points": results.points[rows].tolist(),
            "expected": results.expected[rows].tolist(),
            "variance": results.variance[rows].tolist(),
        }


def _player_slices(results: Results) -> Iterator[Columns]:
    standings, who = results.standings, _who(results)
    for rows in slices(len(standings.player)):
        players = standings.player[rows]
        yield {
            **{name: column[players].tolist() for name, column in who.items()},
            "rank": [rank or None for rank in standings.rank[rows].tolist()],
            "answered": standings.answered[rows].tolist(),
            "points": standings.points[rows].tolist(),
            **{
                name: results.advice.columns[name][players].tolist()
                for name in ("L", "M", "N", "verdict", "coach")
            },
        }


def slices(count: int) -> Iterator[slice]:
    """At least one, so that a table with nothing to score still gets its header."""
    return (slice(start, start + SLICE) for start in range(0, count or 1, SLICE))


def _who(results: Results) -> dict[str, NDArray[Any]]:
    lists = {"player": results.forecasts.names, "player_id": results.forecasts.player_ids}
    return {key: np.array(of, object) for key, of in lists.items() if of is not None}


def _json_items(slices: Iterable[Columns]) -> Iterator[bytes]:
    for index, columns in enumerate(slices):
        items: list[dict[str, Any]] = [{} for _ in columns["player"]]
        for name, values in columns.items():
            for item, value in zip(items, values, strict=True):
                item[name] = value
        yield b"," * bool(index) + orjson.dumps(items)[1:-1]


def _csv_cells(name: str, values: list[Any]) -> list[str]:
    if name in _TEXT:
        cells = {text: text_cell(text) for text in set(values)}
        return [cells[text] for text in values]
    # orjson spells numbers as repr does, exactly, and many times faster.
    spelled = orjson.dumps(values)[1:-1].decode().replace("null", "").replace('"', "")
    return spelled.split(",")[: len(values)]
