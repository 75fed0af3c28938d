"""Answers from a file of their own, such as a hub's time series or oracle output."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from questions.files.cells import is_blank, keyword
from questions.files.date_cells import ISO_DATE, DateReader
from questions.files.forecast_rows import Rows
from questions.files.kind_cells import outcomes
from questions.files.layouts import date_columns
from questions.files.number_cells import NumberReader
from questions.files.reading.header import Layout
from questions.files.reading.sheets import Limits
from questions.files.reading.table import Batch, Table, read_table
from questions.formatting import quoted
from questions.i18n import Text, _, join_text
from questions.question import Kind
from questions.refusal import Refusal
from questions.scoring import Floats

LAYOUT = Layout(
    required=("observation",),
    optional=("question_id", "question", "output_type", "output_type_id", "as_of"),
    synonyms=dict.fromkeys(
        ("oracle_value", "observed", "value", "true_value", "truth", "answer", "outcome"),
        "observation",
    ),
    has_labels=True,
    described={"observation": "observation (or oracle_value)"},
)
_DATES = ("targetenddate", "targetdate", "date")
# Questions that differ in one of these cannot share an answer, so the truth must have it too.
_SUBJECTS = ("target", "targettype", "targetvariable", "location", "agegroup")

Key = tuple[str, ...]


class _Observation(NamedTuple):
    as_of: str
    value: float
    line: int


def read_truth(
    data: bytes,
    limits: Limits,
    rows: Rows,
    titles: dict[str, str],
    dates: DateReader,
    decimal: str,
    day_first: bool | None,
) -> tuple[Floats, list[Text]]:
    """Each row's answer or NaN, and notes.

    `titles` are those of the columns that name the rows' questions, and `dates` reads their table.
    """
    question, labels = rows.columns["question_id"], rows.values["question_id"]
    by_column = zip(*labels, strict=True) if len(titles) > 1 else [labels]
    parts = dict(zip(titles, by_column, strict=False))
    with _in_truth_file():
        table = read_table(data, [LAYOUT], limits)
        shared = _shared_columns(table, list(titles))
    matched_on = ", ".join(titles[name] for name in shared)
    ours = (map(_comparable(name, titles[name], dates), parts[name]) for name in shared)
    keys = list(zip(*ours, strict=True))
    kinds = np.array([Kind.NUMBER] * len(keys), object)
    kinds[question] = rows.decoded("kind", object)
    with _in_truth_file():
        wanted = dict(zip(keys, kinds, strict=True))
        observed = _observations(table, list(shared.values()), wanted, decimal, day_first)
        if not (found := _latest(observed, matched_on)):
            raise Refusal(
                "No row answers any question. The first question has {key} for {columns}.",
                key=join_text(", ", (quoted(parts[name][0]) for name in shared)),
                columns=matched_on,
            )
        for name in (name for name in titles if name in _SUBJECTS and name not in shared):
            subjects = set(zip(keys, map(cache(_plain), parts[name]), strict=True))
            answered = [key for key, _subject in subjects if key in found]
            if len(answered) > len(set(answered)):
                raise Refusal(
                    "It has no column {name}, so questions that differ in {name} would get "
                    "the same answer. Add that column.",
                    name=titles[name],
                )
    notes = [_("In the --truth file: {reason}", reason=note) for note in table.notes]
    notes.append(_("Answers were matched on {columns}.", columns=matched_on))
    answers = np.array([found[key].value if key in found else np.nan for key in keys])
    return answers[question], notes


@contextmanager
def _in_truth_file() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal("In the --truth file: {reason}", reason=refusal.reason) from None


def _shared_columns(table: Table, columns: list[str]) -> dict[str, str]:
    """The forecasts' columns that this table has too, each with its name here."""
    shared = {name: name for name in columns if name in table.places}
    theirs, ours = ([name for name in _DATES if name in each] for each in (columns, table.places))
    if theirs and ours and not shared.keys() & _DATES:
        shared[theirs[0]] = ours[0]
    if not shared:
        raise Refusal("It shares no column with those that name the forecasts' questions.")
    return {name: shared[name] for name in columns if name in shared}


def _plain(cell: str) -> str:
    """A spreadsheet turns the location 01 into 1."""
    text = "" if is_blank(cell) else keyword(cell)
    whole = text.removesuffix(".0")
    return whole.lstrip("0") or "0" if whole.isdecimal() else text


def _comparable(column: str, title: str, dates: DateReader) -> Callable[[str], str]:
    """What turns a column's cells into the same text, however each file spells them."""
    if column.endswith("date") or column == "as_of":
        return cache(lambda cell: _plain(dates.as_iso(title, cell)))
    return cache(_plain)


def _observations(
    table: Table, columns: list[str], wanted: dict[Key, Kind], decimal: str, day_first: bool | None
) -> Iterator[tuple[Key, _Observation]]:
    """`wanted` has each question's kind."""
    numbers = NumberReader(table, ("observation",), decimal)
    dates = DateReader(table, ("observation", "as_of", *date_columns(table)), day_first)
    comparable = {name: _comparable(name, table.title(name), dates) for name in table.places}

    def plain(name: str, batch: Batch) -> list[str]:
        return batch.parse_each(batch.cells(name), comparable.get(name, str), "")

    readers: dict[Kind, Callable[[str, Batch], Floats]] = {
        Kind.NUMBER: numbers.column,
        Kind.DATE: dates.column,
        Kind.YES_NO: outcomes,
    }
    for batch in table.batches():
        keys = list(zip(*(plain(name, batch) for name in columns), strict=True))
        # The oracle value of a cdf or pmf is a probability.
        types = plain("output_type", batch)
        keep = [k in wanted and t not in ("cdf", "pmf") for k, t in zip(keys, types, strict=True)]
        batch = batch.only(keep)
        kinds = [wanted[key] for key in compress(keys, keep)]
        read = np.empty(len(kinds))
        for kind in set(kinds):
            rows = [each is kind for each in kinds]
            read[rows] = readers[kind]("observation", batch.only(rows))
        versions = plain("as_of", batch)
        if batch.errors:
            raise Refusal(table.explained(batch.errors[:1])[0].text)
        yield from zip(
            compress(keys, keep),
            map(_Observation, versions, read.tolist(), batch.lines),
            strict=True,
        )


def _latest(rows: Iterator[tuple[Key, _Observation]], matched_on: str) -> dict[Key, _Observation]:
    found: dict[Key, _Observation] = {}
    for key, row in rows:
        if math.isnan(row.value):
            continue
        if row.as_of and not ISO_DATE.match(row.as_of):
            shown = {"line": row.line, "typed": quoted(row.as_of)}
            raise Refusal("Line {line}: as_of is {typed}; write it as year-month-day.", **shown)
        earlier = found.setdefault(key, row)
        if row.as_of > earlier.as_of:
            found[key] = row
        elif row.as_of == earlier.as_of and row.value != earlier.value:
            raise Refusal(
                "Lines {first} and {line} give different answers for the same {columns}. Remove "
                "one, or give both files the column that tells them apart.",
                first=earlier.line,
                line=row.line,
                columns=matched_on,
            )
    return found
