"""Answers from a file of their own, such as a hub's time series or oracle output."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from questions.files.cells import is_blank, keyword
from questions.files.date_cells import DateReader
from questions.files.kind_cells import outcomes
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
    short_rows=False,
    has_labels=True,
    described={"observation": "observation (or oracle_value)"},
)
_DATES = ("targetenddate", "targetdate", "date")
# Questions that differ in a horizon share an answer. Those that differ in one of these cannot.
_SUBJECTS = ("target", "targettype", "targetvariable", "location", "agegroup")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")

Key = tuple[str, ...]


class _Observation(NamedTuple):
    as_of: str
    value: float
    line: int


def read_truth(
    data: bytes,
    limits: Limits,
    decimal: str,
    columns: dict[str, str],
    questions: Sequence[Key],
    kinds: Sequence[Kind],
) -> tuple[Floats, list[Text]]:
    """Each question's answer or NaN, and notes. `columns` has the title of each part of a key."""
    try:
        table = read_table(data, [LAYOUT], limits)
        shared = _shared_columns(table, list(columns))
        matched_on = ", ".join(columns[name] for name in shared)
        places = [list(columns).index(name) for name in shared]
        plain = cache(_plain)
        keys = [tuple(plain(question[place]) for place in places) for question in questions]
        wanted = dict(zip(keys, kinds, strict=True))
        found = _latest(_observations(table, list(shared.values()), wanted, decimal), matched_on)
        if not found:
            raise Refusal(
                "No row answers any question. The first question has {key} for {columns}.",
                key=join_text(", ", (quoted(questions[0][place]) for place in places)),
                columns=matched_on,
            )
        for place, name in enumerate(columns):
            if name in _SUBJECTS and name not in shared:
                subjects = {(key, plain(q[place])) for key, q in zip(keys, questions, strict=True)}
                answered = [key for key, _subject in subjects if key in found]
                if len(answered) > len(set(answered)):
                    raise Refusal(
                        "It has no column {name}, so questions that differ in {name} would get "
                        "the same answer. Add that column.",
                        name=columns[name],
                    )
    except Refusal as refusal:
        raise Refusal("In the --truth file: {reason}", reason=refusal.reason) from None
    notes = [_("In the --truth file: {reason}", reason=note) for note in table.notes]
    notes.append(_("Answers were matched on {columns}.", columns=matched_on))
    return np.array([found[key].value if key in found else np.nan for key in keys]), notes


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


def _observations(
    table: Table, columns: list[str], wanted: dict[Key, Kind], decimal: str
) -> Iterator[tuple[Key, _Observation]]:
    """`wanted` has each question's kind."""
    dates = DateReader(table, ("observation",))
    numbers, plain = NumberReader(table, ("observation",), decimal), cache(_plain)
    readers: dict[Kind, Callable[[str, Batch], Floats]] = {
        Kind.NUMBER: numbers.column,
        Kind.DATE: dates.column,
        Kind.YES_NO: outcomes,
    }
    for batch in table.batches():
        keys = list(zip(*(map(plain, batch.columns[name]) for name in columns), strict=True))
        # The oracle value of a cdf or pmf is a probability.
        types = map(plain, batch.columns.get("output_type", repeat("")))
        keep = [k in wanted and t not in ("cdf", "pmf") for k, t in zip(keys, types, strict=False)]
        batch = batch.only(keep)
        kinds = [wanted[key] for key in compress(keys, keep)]
        read = np.empty(len(kinds))
        for kind in set(kinds):
            rows = [each is kind for each in kinds]
            read[rows] = readers[kind]("observation", batch.only(rows))
        if batch.errors:
            raise Refusal(table.explained(batch.errors[:1])[0].text)
        versions = map(plain, batch.columns.get("as_of", repeat("")))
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
        if row.as_of and not _ISO_DATE.match(row.as_of):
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
