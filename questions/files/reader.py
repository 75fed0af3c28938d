"""The one table reader: finds the header, and gives batches of named columns, with their lines."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from questions.files.sheets import Limits, RowError, Sheet, decoded, text_sheets
from questions.formatting import one_of, quoted
from questions.i18n import Text, _, format_count, ngettext, sentences
from questions.refusal import Refusal

T = TypeVar("T")

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 500
# Small batches stay in the processor's cache: 500 rows read almost twice as fast as 20,000.
BATCH_ROWS = 500

_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")
_PUNCTUATION = re.compile(r"[^\w%]|_")
_LONGEST_TITLE = 100


@dataclass(frozen=True)
class Layout:
    """A kind of table. With `short_rows`, a row may leave off its last cells."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str]
    short_rows: bool

    def column(self, title: str) -> str | None:
        return self.spellings.get(_bare(title))

    def missing_from(self, titles: list[str]) -> list[str]:
        named = set(map(self.column, titles))
        return [name for name in self.required if name not in named]

    def unknown_in(self, titles: list[str]) -> list[str]:
        return [title for title in titles if title.strip() and not self.column(title)]

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in self.required + self.optional}
        return {_bare(title): name for title, name in {**self.synonyms, **names}.items()}


def _place_columns(line: int, cells: list[str], layout: Layout) -> dict[str, int]:
    """Place each column, refusing a header that would lose one without a word."""
    places: dict[str, int] = {}
    for place, title in enumerate(cells):
        name = layout.column(title)
        if name in places:
            raise Refusal(
                "Line {line}: the columns {first} and {second} both mean {name}. "
                "Rename or remove one.",
                line=line,
                first=quoted(cells[places[name]]),
                second=quoted(title),
                name=name,
            )
        if name:
            places[name] = place
    absent = {_bare(name): name for name in layout.required + layout.optional if name not in places}
    for title in layout.unknown_in(cells):
        if near := get_close_matches(_bare(title), absent, n=1, cutoff=0.82):
            raise Refusal(
                "Line {line}: is the column {typed} meant to be {name}? If so, spell it that "
                "way; if not, give it another name.",
                line=line,
                typed=quoted(title),
                name=absent[near[0]],
            )
    if missing := layout.missing_from(cells):
        raise Refusal(
            "Line {line}: the header has no column named {missing}. It needs {required}.",
            line=line,
            missing=one_of(missing),
            required=", ".join(layout.required),
        )
    return places


def _bare(title: str) -> str:
    """A title without case, spacing, punctuation or a remark in brackets.

    >>> _bare(" Question ID "), _bare("Low (km)")
    ('questionid', 'low')
    """
    plain = unicodedata.normalize("NFKC", title[:_LONGEST_TITLE]).casefold()
    return _PUNCTUATION.sub("", _REMARK.sub("", plain))


class NoHeader(Refusal):
    """Nothing near the top of the file names its columns."""


class Batch(NamedTuple):
    """Some rows, by column, and the rows among them that do not fit the header."""

    lines: list[int]
    columns: dict[str, tuple[str, ...]]
    errors: list[RowError]

    def parse_each(self, cells: tuple[str, ...], parse: Callable[[str], T], bad: T) -> list[T]:
        """A column's values. A cell that is refused gets `bad`, and is added to the errors."""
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
        self._layout, self._limits = layout, limits
        self.places = _place_columns(line, titles, layout)
        # A separator at the end of the header adds no column.
        self._width = max(place for place, title in enumerate(titles) if title.strip()) + 1
        unused = ", ".join(map(quoted, layout.unknown_in(titles)))
        self.notes = [_("Columns not used: {titles}.", titles=unused)] if unused else []

    def batches(self) -> Iterator[Batch]:
        """The rows under the header, less the empty ones. Each call starts from the top."""
        titles, width = self._titles, len(self._titles)
        rows = self.sheet.rows()
        next(line for line, _cells in rows if line == self._header_line)
        count = 0
        while chunk := list(islice(rows, BATCH_ROWS)):
            lines, kept, errors = [], [], []
            for line, cells in chunk:
                if isinstance(cells, Text):
                    errors.append(RowError(line, cells))
                elif cells and (cells[0].strip() or "".join(cells).strip()) and cells != titles:
                    if len(cells) == width:
                        kept.append(cells)
                    elif cells[0].startswith("```"):
                        continue  # The end of a code block, copied along with the table.
                    elif misfit := self._misfit(cells):
                        errors.append(RowError(line, misfit))
                        continue
                    else:
                        kept.append((cells + [""] * width)[:width])
                    lines.append(line)
            count += len(kept) + len(errors)
            if count > self._limits.rows:
                limit = format_count(self._limits.rows)
                raise Refusal("The file has more than {limit} rows, the limit.", limit=limit)
            across = list(zip(*kept, strict=True)) or [()] * width
            yield Batch(lines, {name: across[i] for name, i in self.places.items()}, errors)

    def _misfit(self, cells: list[str]) -> Text | None:
        """What is wrong with a row of another width than the header, if anything."""
        width, separator = self._width, self.sheet.separator
        if not separator:
            return None  # A workbook's cells cannot slip into another column.
        if "".join(cells[width:]).strip():
            remedy = _("Put double quotes around any value with {mark}.", mark=repr(separator))
        elif len(cells) < width and not self._layout.short_rows:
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


def read_table(data: bytes, layout: Layout, limits: Limits) -> Table:
    """Find the table in a CSV file or an xlsx workbook, told apart by content."""
    limits.check_size(len(data))
    if not data or data.isspace():
        raise Refusal("The file is empty.")
    if data.startswith(b"PK\x03\x04"):
        # Imported here because openpyxl takes longer to load than a small CSV file to score.
        from questions.files.xlsx import worksheets

        return find_table(worksheets(data, limits), layout, limits)
    return find_table(text_sheets(decoded(data)), layout, limits)


def find_table(sheets: list[Sheet], layout: Layout, limits: Limits) -> Table:
    """The table under the first row to name every required column, or else the most of them."""
    found = [(sheet, *row) for sheet in sheets for row in _headers(sheet, layout)]
    if not found:
        why = _(
            "There is no header in the first {limit} lines. "
            "One row must name the columns: {names}.",
            limit=HEADER_SEARCH_ROWS,
            names=", ".join(layout.required),
        )
        raise NoHeader(why)
    sheet, line, cells = min(found, key=lambda each: len(layout.missing_from(each[2])))
    table = Table(sheet, line, cells, layout, limits)
    if sheet.name and any(each[0] is not sheet for each in found):
        table.notes.append(_("Only the sheet “{name}” was read.", name=sheet.name))
    return table


def _headers(sheet: Sheet, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows near the top that name two columns or more, up to one that names all it must."""
    for line, cells in islice(sheet.rows(), HEADER_SEARCH_ROWS):
        if isinstance(cells, Text) or len({*map(layout.column, cells[:MAX_COLUMNS])} - {None}) < 2:
            continue
        if len(cells) > MAX_COLUMNS:
            shown = {"line": line, "limit": MAX_COLUMNS}
            raise Refusal("Line {line} has more than {limit} columns, the limit.", **shown)
        yield line, cells
        if not layout.missing_from(cells):
            return
