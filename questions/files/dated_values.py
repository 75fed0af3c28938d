"""A table of dates and values, under any header or none. Nothing in it is guessed at."""

import re
from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import islice
from typing import NamedTuple

from questions.date_notation import day_number
from questions.feeds import TryLater
from questions.files.cells import is_blank, keyword
from questions.files.kind_cells import parse_outcome_cell
from questions.files.number_cells import NumberReader
from questions.files.reading.header import Layout
from questions.files.reading.sheets import Limits, Sheet
from questions.files.reading.table import HEADER_SEARCH_ROWS, MAX_COLUMNS, Table, open_sheets
from questions.i18n import Text
from questions.notation import Notation
from questions.parsing.commands.answer import across_percent
from questions.parsing.english import WEEKDAY
from questions.parsing.times.dates import calendar_dates, day_comes_first
from questions.question import Kind, ScoringSpec
from questions.reasons import Why
from questions.refusal import Refusal

LIMITS = Limits(size=1_000_000, rows=50_000, unpacked_size=10_000_000, cells=500_000)

_LAYOUT = Layout(("date", "value"), (), {}, short_rows=True)
_DATE_TITLES = ("date", "day", "week", "weekof", "weekstart", "weekstarting", "start", "month")
_NOTE_TITLES = ("note", "notes", "comment", "comments", "remarks")
_BESIDE_A_DATE = re.compile(
    rf"^(?:week of |w/c )?(?:{WEEKDAY}\b\.?)?|(?:t| )\d\d?:\d\d[-+:.\d]* ?(?:[ap]m|z|utc)?$|,"
)
_A_VALUE = re.compile(r"\W{0,3}\d.*|yes|no|true|false")
_LONGEST_DATE = 50


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


class DatedValues:
    """Every fault is a `TryLater`, since whoever keeps the table may yet mend it.

    `name` is the feed's. `column` is the title of the values, where there are several columns.
    """

    def __init__(self, data: bytes, name: str, column: str = "") -> None:
        self._name = name
        try:
            self._separator, header, self._rows = _find_rows(open_sheets(data, LIMITS)[0])
        except Refusal:
            raise TryLater(Why.NO_TABLE, service=name) from None
        self._width = _width(header or self._rows[0].cells)
        self._titles = [_bare(title) for title in header] + [""] * (self._width + 1)
        self._date_at, self._value_at = self._place_columns(_bare(column))
        self._day_first = day_comes_first(row.cell(self._date_at) for row in self._rows)

    def days(self) -> set[date]:
        return {day for row in self._rows for day in self._days_of(row)}

    def value_on(self, day: date, spec: ScoringSpec, unit: str) -> float:
        rows = [row for row in self._rows if day in self._days_of(row)]
        if not rows:
            raise TryLater(Why.NO_ROW, day, service=self._name)
        row = rows[-1]
        try_later = partial(TryLater, service=self._name, line=row.line)
        if any(len(self._days_of(each)) > 1 for each in rows):
            raise try_later(Why.UNCLEAR_DATE, day)
        if len(rows) > 1:
            raise try_later(Why.REPEATED_ROW, day)
        if is_blank(cell := row.cell(self._value_at)):
            raise try_later(Why.BLANK_ROW, day)
        values = [] if self._spills(row) else self._readings(cell, spec, unit)
        if len(values) != 1:
            raise try_later(Why.UNCLEAR_VALUE, day)
        return values[0]

    def _spills(self, row: _Row) -> bool:
        """An unquoted 1,250 runs past the header, or into a column of notes."""
        after = self._value_at + 1
        in_notes = self._titles[after] in _NOTE_TITLES and re.fullmatch(r"[\d.]+", row.cell(after))
        return _width(row.cells) > self._width or bool(in_notes and self._separator == ",")

    def _days_of(self, row: _Row) -> set[date]:
        return _days(row.cell(self._date_at), self._day_first)

    def _readings(self, cell: str, spec: ScoringSpec, unit: str) -> list[float]:
        if spec.kind is Kind.DATE:
            return [day_number(day) for day in _days(cell, self._day_first)]
        # The other values show which decimal mark the table has.
        rows = [["", row.cell(self._value_at)] for row in self._rows]
        sheet = Sheet(lambda _size: iter([(range(1, len(rows) + 1), rows)]), self._separator)
        numbers = NumberReader(Table(sheet, 0, ["date", "value"], _LAYOUT, LIMITS), ("value",))
        try:
            is_number = spec.kind is Kind.NUMBER
            value = numbers.read("value", cell, unit) if is_number else parse_outcome_cell(cell)
        except Refusal:
            return []
        return [] if value is None else [value, *across_percent(value, cell, Notation(unit), spec)]

    def _place_columns(self, column: str) -> tuple[int, int]:
        titles = self._titles

        def titled(places: Iterable[int], *names: str) -> list[int]:
            return [place for place in places if titles[place] in names]

        def may_hold_values(place: int) -> bool:
            filled = [row.cell(place) for row in self._rows if not is_blank(row.cell(place))]
            return any(map(_is_data, filled)) if filled else bool(titles[place])

        places = range(self._width)
        named = titled(places, column) if column else titled(places, "value", _bare(self._name))
        dated = [each for each in places if _days(self._rows[0].cell(each)) and each not in named]
        dates = dated if len(dated) == 1 else titled(dated, *_DATE_TITLES)
        others = [each for each in places if each not in dates and titles[each] not in _NOTE_TITLES]
        others = list(filter(may_hold_values, others)) if len(others) > 1 else others
        values = named if named or column else others
        if len(dates) != 1 or len(values) != 1:
            raise TryLater(Why.UNCLEAR_COLUMNS, service=self._name)
        return dates[0], values[0]


def _find_rows(sheets: list[Sheet]) -> tuple[str, list[str], list[_Row]]:
    """The separator, any header, and the rows from the first that has a date and something else."""
    # A comma may be inside a date or a number, so it is tried last.
    for sheet in sorted(sheets, key=lambda each: each.separator == ","):
        read = list(islice(sheet.rows(), LIMITS.rows + 1))
        rows = [_Row(line, cells) for line, cells in read if not isinstance(cells, Text)]
        header: list[str] = []
        for index, (_line, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
            if not 1 < len(cells) <= MAX_COLUMNS:
                continue
            is_dated = any(map(_days, cells))
            # A title such as "Updated, 4 Jan 2027" has a date, but no value.
            if is_dated and (header or sum(map(_is_data, cells)) > 1):
                # A row that cannot be split may be a second one for the day.
                if len(read) > LIMITS.rows or len(rows) < len(read):
                    break
                return sheet.separator, header, rows[index:]
            if not is_dated and sum(not is_blank(cell) for cell in cells) > 1:
                header = header if header and any(map(_is_data, cells)) else cells
    raise Refusal("There is no table of dates and values.")


def _is_data(cell: str) -> bool:
    return bool(_A_VALUE.fullmatch(keyword(cell)) or _days(cell))


def _days(cell: str, day_first: bool | None = None) -> set[date]:
    """Each day that the cell may name. One with no year names none."""
    words = _BESIDE_A_DATE.sub(" ", keyword(cell)) if len(cell) <= _LONGEST_DATE else ""
    # A date with no year gives a day in each of 2001 to 2003, or none for 29 February.
    return {days[0] for days in calendar_dates(words, 2002, day_first) if len(days) == 1}


def _width(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)


def _bare(title: str) -> str:
    return re.sub(r"[\W_]", "", keyword(title))
