"""A season written as a forecast table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from questions.files.cells import number_cell, text_cell
from questions.files.kind_cells import cell_writer
from questions.files.layouts import LEVELS
from questions.question import Kind, ScoringSpec


class ExportRow(NamedTuple):
    """One player's forecast of one question. None, and a step of 0, are written as blanks."""

    question_id: int | str
    question: str
    player: str
    p01: float
    p20: float
    p40: float
    p60: float
    p80: float
    p99: float
    answer: float | None
    low: float
    high: float
    scale: str
    step: float
    weight: float
    player_id: int | str
    ranked: bool
    rule: str
    points: float | None
    team: str | None = None
    reason: str | None = None
    kind: str = Kind.NUMBER
    # In a second round, the question that it repeats.
    first_round: int | None = None


def export_row(
    asked: tuple[int | str, str, str],
    breaks: Sequence[float],
    answer: float | None,
    spec: ScoringSpec,
    score: tuple[str, bool, str, float | None],
) -> ExportRow:
    """`asked` is the columns up to `player`, and `score` those from `player_id` to `points`."""
    terms = (spec.low, spec.high, "log" if spec.log else "linear", spec.step, spec.weight)
    return ExportRow._make((*asked, *breaks, answer, *terms, *score, None, None, spec.kind, None))


def forecast_lines(rows: Iterable[ExportRow], long: bool = False) -> Iterator[bytes]:
    """The table as UTF-8, with the byte-order mark that Excel needs to know it.

    A long table has a row for each percentile, and scoringutils' names for its columns.
    A yes/no forecast is one row in either, with a probability in place of percentiles and range.
    """
    yield _header(long)
    for row in rows:
        yield from _lines(row, long)


def long_lines_with(
    titles: Sequence[str], rows: Iterable[tuple[ExportRow, Sequence[str]]]
) -> Iterator[bytes]:
    """A long table with more columns, whose titles and cells must need no quoting."""
    yield _header(True, titles)
    for row, more in rows:
        yield from _lines(row, True, more)


def _header(long: bool, more: Sequence[str] = ()) -> bytes:
    titles: tuple[str, ...] = (*ExportRow._fields, "probability", *more)
    if long:
        titles = (*titles[:2], "model", "quantile_level", "predicted", "observed", *titles[10:])
    return f"{','.join(titles)}\r\n".encode("utf-8-sig")


def _lines(row: ExportRow, long: bool, more: Sequence[str] = ()) -> Iterator[bytes]:
    who = f"{_id_cell(row.question_id)},{text_cell(row.question)},{text_cell(row.player)}"
    value_cell = cell_writer(row.kind)
    breaks = map(value_cell, (row.p01, row.p20, row.p40, row.p60, row.p80, row.p99))
    cells = [*map(value_cell, (row.answer, row.low, row.high))]
    cells += [row.scale, number_cell(row.step or None), number_cell(row.weight)]
    cells += [_id_cell(row.player_id), "true" if row.ranked else "false", row.rule]
    cells.append("" if row.points is None else f"{row.points:z.6f}")
    cells += [text_cell(each) if each else "" for each in (row.team, row.reason)]
    cells += [row.kind, str(row.first_round or ""), ""]
    given: Iterable[tuple[str, ...]] = zip(LEVELS, breaks, strict=True) if long else [(*breaks,)]
    if row.kind == Kind.YES_NO:
        given = [("",) * (2 if long else len(LEVELS))]
        # In a long table the answers stay numbers, as scoringutils needs them.
        answer = cells[0] if long or row.answer is None else "yes" if row.answer else "no"
        cells[:4], cells[-1] = (answer, "", "", ""), number_cell(row.p01)
    rest = ",".join((*cells, *more))
    for values in given:
        yield f"{who},{','.join(values)},{rest}\r\n".encode(errors="replace")


def forecast_csv(rows: Iterable[ExportRow]) -> bytes:
    return b"".join(forecast_lines(rows))


def _id_cell(key: int | str) -> str:
    return text_cell(key) if isinstance(key, str) else str(key)
