"""The one table reader: bytes in, batches of named columns out, each row with its true line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from questions.files.header import Header, Layout, is_header, parse_header
from questions.files.sheets import Limits, RowError, Sheet, sheets_of
from questions.i18n import Text, _, ngettext, sentences
from questions.refusal import Refusal

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 500
# Small batches stay in the processor's cache: 500 rows read almost twice as fast as 20,000.
BATCH_ROWS = 500


class NoHeader(Refusal):
    """Nothing near the top of the file names its columns."""


class Batch(NamedTuple):
    """Some rows, by column, and the rows among them that do not fit the header."""

    lines: list[int]
    columns: dict[str, tuple[str, ...]]
    errors: list[RowError]


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: Header
    layout: Layout
    limits: Limits
    notes: list[Text] = field(default_factory=list)

    def batches(self) -> Iterator[Batch]:
        """The rows under the header, less the empty ones. Each call starts from the top."""
        titles, width = self.header.cells, len(self.header.cells)
        rows = self.sheet.rows()
        next(line for line, _cells in rows if line == self.header.line)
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
            if count > self.limits.rows:
                raise Refusal(
                    "The file has more than {rows} rows, the limit.", rows=f"{self.limits.rows:,}"
                )
            across = list(zip(*kept, strict=True)) or [()] * width
            yield Batch(lines, {name: across[i] for name, i in self.header.places.items()}, errors)

    def _misfit(self, cells: list[str]) -> Text | None:
        """What is wrong with a row of another width than the header, if anything."""
        width, separator = self.header.width, self.sheet.separator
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


def read_table(data: bytes, layout: Layout, limits: Limits) -> Table:
    """Find the table in a CSV file or an xlsx workbook, told apart by content."""
    found = [top for sheet in sheets_of(data, limits) if (top := _top_of(sheet, layout))]
    if not found:
        raise NoHeader(
            _(
                "There is no header in the first {limit} lines. "
                "One row must name the columns: {names}.",
                limit=HEADER_SEARCH_ROWS,
                names=", ".join(layout.required),
            )
        )
    _strength, sheet, line, cells = max(found, key=lambda top: top.strength)
    header = parse_header(line, cells, layout)
    notes = []
    if header.unknown:
        notes.append(_("Columns not used: {titles}.", titles=", ".join(header.unknown)))
    if sheet.name and len(found) > 1:
        notes.append(_("Only the sheet “{name}” was read.", name=sheet.name))
    return Table(sheet, header, layout, limits, notes)


class _Top(NamedTuple):
    strength: int
    sheet: Sheet
    line: int
    cells: list[str]


def _top_of(sheet: Sheet, layout: Layout) -> _Top | None:
    """The first row to name every required column, or else the one that comes nearest."""
    best = None
    for line, cells in islice(sheet.rows(), HEADER_SEARCH_ROWS):
        if isinstance(cells, list) and is_header(cells[:MAX_COLUMNS], layout):
            if len(cells) > MAX_COLUMNS:
                raise Refusal(
                    "Line {line} has more than {limit} columns, the limit.",
                    line=line,
                    limit=MAX_COLUMNS,
                )
            strength = len(layout.required) - len(layout.missing_from(cells))
            if best is None or strength > best.strength:
                best = _Top(strength, sheet, line, cells)
            if strength == len(layout.required):
                break
    return best
