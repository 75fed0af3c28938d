"""The one table reader: finds the header, and gives batches of named columns, with their lines."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, islice, takewhile
from typing import NamedTuple, TypeVar

from questions.files.cells import is_blank, is_total, plain_text
from questions.files.reading.header import (
    LONGEST_TITLE,
    TITLE_TOPICS,
    Layout,
    bare_title,
    place_columns,
)
from questions.files.reading.sheets import Limits, RowError, Sheet, decoded, text_sheets
from questions.formatting import one_of, quoted
from questions.i18n import DEFAULT_LANGUAGE, Text, _, format_count, ngettext, sentences
from questions.keywords import languages, languages_of
from questions.refusal import Refusal

S = TypeVar("S")
T = TypeVar("T")

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 500
# Small enough to stay in the processor's cache.
BATCH_ROWS = 1000
_NUMBER = re.compile(r"\W*\d[\d\W]*")
TOTALS = _("This is a row of totals. Remove it.")
_UNITS = _("This looks like a row of units. If so, remove it.")


class NoHeader(Refusal):
    """Nothing near the top of the file names its columns."""


class Batch(NamedTuple):
    """Some rows, by column, and the rows among them that do not fit the header."""

    lines: Sequence[int]
    columns: dict[str, tuple[str, ...]]
    errors: list[RowError]

    def cells(self, column: str) -> tuple[str, ...]:
        """All blank if the table has no such column."""
        return self.columns.get(column) or ("",) * len(self.lines)

    def only(self, keep: list[bool]) -> "Batch":
        if all(keep):
            return self
        columns = {name: tuple(compress(cells, keep)) for name, cells in self.columns.items()}
        return Batch(list(compress(self.lines, keep)), columns, self.errors)

    def refuse(self, faulty: Iterable[object], why: Text) -> None:
        """Add an error for each row that is true in `faulty`."""
        self.errors.extend(RowError(line, why) for line in compress(self.lines, faulty))

    def parse_each(self, cells: Sequence[S], parse: Callable[[S], T], bad: T) -> list[T]:
        """A column's values. A cell that is refused gets `bad`, and is added to the errors."""
        with suppress(Refusal):
            return list(map(parse, cells))
        values = []
        for line, cell in zip(self.lines, cells, strict=True):
            try:
                values.append(parse(cell))
            except Refusal as refusal:
                self.errors.append(RowError(line, refusal.reason))
                values.append(bad)
        return values


class Table:
    """The rows of a sheet under its header. `notes` tell of anything that is passed over."""

    def __init__(self, sheet: Sheet, line: int, titles: list[str], layout: Layout, limits: Limits):
        self.sheet, self._header_line, self._titles = sheet, line, titles
        self.layout, self._limits = layout, limits
        self.places = place_columns(line, titles, layout)
        # A separator at the end of the header adds no column.
        self._width = max(place for place, title in enumerate(titles) if title.strip()) + 1
        self.labels = [name for name in self.places if name not in layout.spellings.values()]
        self.notes: list[Text] = []
        if not layout.has_labels and (unused := layout.unknown_in(titles)):
            listed = ", ".join(str(quoted(title)) for title in unused)
            self.notes.append(_("Columns not used: {titles}.", titles=listed))

    def title(self, column: str) -> str:
        return plain_text(self._titles[self.places[column]])

    @cached_property
    def languages(self) -> frozenset[str]:
        """The languages to read cells such as "20 mil" in: the header's, or else the sender's."""
        titles = [title.strip()[:LONGEST_TITLE] for title in self._titles]
        others = [title for title in titles if bare_title(title) not in self.layout.spellings]
        shown = frozenset(code for title in others for code in languages_of(title, *TITLE_TOPICS))
        if not shown:
            return languages()
        return shown if others == titles else shown | {DEFAULT_LANGUAGE}

    def explained(self, errors: list[RowError]) -> list[RowError]:
        """The errors, with those on a row of totals or of units saying that it is one."""
        lines = {error.line for error in errors}
        last = max(lines, default=0)
        required = [self.places[name] for name in self.layout.required]
        needed = [*required, *map(self.places.__getitem__, self.labels)]
        totals, units, first = set(), 0, True
        for line, cells in takewhile(lambda row: row[0] <= last, self.sheet.rows()):
            if line <= self._header_line or isinstance(cells, Text) or not (first or line in lines):
                continue
            if not (filled := [cell for cell in cells if cell.strip()]):
                continue
            whole = cells + [""] * len(self._titles)
            if is_total(filled[0]) and not all(whole[place].strip(" -–—") for place in needed):
                totals.add(line)
            # The last columns that a layout requires hold numbers.
            elif first and not is_blank(whole[required[-2:][0]]) and "?" not in "".join(filled):
                units = 0 if any(map(_NUMBER.fullmatch, filled)) else line
            first = False

        def explain(line: int, message: Text) -> Text:
            return (
                TOTALS if line in totals else sentences(_UNITS if line == units else None, message)
            )

        return [RowError(error.line, explain(*error)) for error in errors]

    def batches(self) -> Iterator[Batch]:
        """The rows under the header, less the empty ones. Each call starts from the top."""
        count = 0
        for lines, rows in self.sheet.blocks(BATCH_ROWS):
            if lines[-1] <= self._header_line:
                continue
            if isinstance(rows, Text):
                batch = self._batch([], [], [RowError(lines[0], rows)])
            else:
                start = bisect(lines, self._header_line)
                batch = self._fitted(lines[start:], rows[start:])
            count += len(batch.lines) + len(batch.errors)
            if count > self._limits.rows:
                limit = format_count(self._limits.rows)
                raise Refusal("The file has more than {limit} rows, the limit.", limit=limit)
            yield batch

    def _batch(self, lines: Sequence[int], rows: list[list[str]], errors: list[RowError]) -> Batch:
        across = list(zip(*rows, strict=True)) or [()] * len(self._titles)
        return Batch(lines, {name: across[i] for name, i in self.places.items()}, errors)

    def _fitted(self, lines: Sequence[int], rows: list[list[str]]) -> Batch:
        """Drop empty rows and repeats of the header, and bring the rest to the header's width."""
        titles, width = self._titles, len(self._titles)
        # Most batches need none of that, which one column is enough to show.
        with suppress(ValueError):
            if len(rows[0]) == width:
                batch, name = self._batch(lines, rows, []), next(iter(self.places))
                cells = batch.columns[name]
                if all(map(str.strip, cells)) and titles[self.places[name]] not in cells:
                    return batch
        kept, errors = {}, []
        for line, row in zip(lines, rows, strict=True):
            if not "".join(row).strip() or row == titles:
                continue
            if len(row) == width:
                kept[line] = row
            elif row[0].startswith("```"):
                continue  # The end of a code block, copied along with the table.
            elif misfit := self._misfit(row):
                errors.append(RowError(line, misfit))
            else:
                kept[line] = (row + [""] * width)[:width]
        return self._batch(list(kept), list(kept.values()), errors)

    def _misfit(self, cells: list[str]) -> Text | None:
        """What is wrong with a row of another width than the header, if anything."""
        width, separator = self._width, self.sheet.separator
        if not separator:
            return None  # A workbook's cells cannot slip into another column.
        if "".join(cells[width:]).strip():
            remedy = _("Put double quotes around any value with {mark}.", mark=repr(separator))
        elif len(cells) < width and not self.layout.short_rows:
            remedy = _("Give every column a cell, even an empty one.")
        else:
            return None
        counts = ngettext(
            "The row has {n} cell but the header has {width}.",
            "The row has {n} cells but the header has {width}.",
            len(cells),
            width=width,
        )
        return sentences(counts, remedy)


def open_sheets(data: bytes, limits: Limits) -> tuple[list[Sheet], list[Text]]:
    """The sheets of a CSV file or an xlsx workbook, and any notes on its encoding."""
    limits.check_size(len(data))
    if not data or data.isspace():
        raise Refusal("The file is empty.")
    if data.startswith(b"PK\x03\x04"):
        # Imported here because openpyxl takes longer to load than a small CSV file to score.
        from questions.files.reading.xlsx import worksheets

        return worksheets(data, limits), []
    open_text, notes = decoded(data)
    return text_sheets(open_text), notes


def read_table(data: bytes, layouts: Sequence[Layout], limits: Limits) -> Table:
    sheets, notes = open_sheets(data, limits)
    table = find_table(sheets, layouts, limits)
    table.notes[:0] = notes
    return table


def find_table(sheets: list[Sheet], layouts: Sequence[Layout], limits: Limits) -> Table:
    """The table under the first row to name every column of a layout, or else the most of them."""
    found = [(sheet, *header) for sheet in sheets for header in _headers(sheet, layouts)]
    if not found:
        why = _(
            "There is no header in the first {limit} lines. "
            "One row must name the columns: {names}.",
            limit=HEADER_SEARCH_ROWS,
            names=one_of([f"“{', '.join(layout.required)}”" for layout in layouts]),
        )
        raise NoHeader(why)
    sheet, line, cells, layout = min(found, key=lambda each: each[3].distance(each[2]))
    table = Table(sheet, line, cells, layout, limits)
    if sheet.name and any(each[0] is not sheet for each in found):
        table.notes.append(_("Only the sheet “{name}” was read.", name=sheet.name))
    return table


def _headers(sheet: Sheet, layouts: Sequence[Layout]) -> Iterator[tuple[int, list[str], Layout]]:
    """The rows near the top that name two columns or more, up to one that names all it must."""
    for line, cells in islice(sheet.rows(), HEADER_SEARCH_ROWS):
        if isinstance(cells, Text) or sum(map(bool, cells)) < 2:
            continue
        for layout in layouts:
            named = {*map(layout.column, cells[:MAX_COLUMNS])} - {None}
            if len(named) < 2 and not (layout.has_labels and named & {*layout.required}):
                continue
            if len(cells) > MAX_COLUMNS:
                shown = {"line": line, "limit": MAX_COLUMNS}
                raise Refusal("Line {line} has more than {limit} columns, the limit.", **shown)
            yield line, cells, layout
            if not layout.missing_from(cells):
                return
