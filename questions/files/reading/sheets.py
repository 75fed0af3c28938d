"""Text as numbered rows of text, before anything is known of its columns."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple, TextIO

from questions.i18n import Text, _
from questions.refusal import Refusal

SEPARATORS = (",", ";", "\t")
# What spreadsheets save: Unicode, and the code pages of Windows and the Mac.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5hkscs", "ascii"),
)
SAVE_AS = _("Save it as “CSV UTF-8” or as an Excel workbook (.xlsx) with no password.")
_STRAY_QUOTE = _(
    "A cell starts with a double quote but does not end with one. "
    'Quote the whole cell and double the quotes inside it: """Hamlet"" has how many lines?"'
)
_CELL_TOO_LONG = _("A cell is far too long. Is a closing double quote missing?")
_LINE_BREAK = re.compile(r"\r\n?|\n")

Block = tuple[Sequence[int], list[list[str]] | Text]
"""Some rows and the lines where they start, or else one line and why it cannot be split."""


class RowError(NamedTuple):
    """What is wrong with one line of a file. Line 0 stands for the file as a whole."""

    line: int
    message: Text

    @property
    def text(self) -> Text:
        return _("Line {line}: {message}", **self._asdict()) if self.line else self.message

    def __str__(self) -> str:
        return str(self.text)


class Limits(NamedTuple):
    size: int
    rows: int
    unpacked_size: int
    """Of a workbook, which is a zip archive."""
    cells: int
    """That a workbook's sheet spans, empty ones included."""

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise Refusal("The file is larger than {mb} MB, the limit.", mb=f"{self.size / 1e6:g}")


class Sheet(NamedTuple):
    """Somewhere a table may be: a workbook's named sheet, or text split at one separator."""

    blocks: Callable[[int], Iterator[Block]]
    """Reads from the top, up to so many rows at a time."""
    separator: str = ""
    name: str = ""

    def rows(self) -> Iterator[tuple[int, list[str] | Text]]:
        for lines, rows in self.blocks(50):
            yield from zip(lines, [rows] if isinstance(rows, Text) else rows, strict=True)


def decoded(data: bytes) -> tuple[Callable[[], TextIO], list[Text]]:
    """A function that opens the bytes as text, and a note if their encoding is a guess."""
    import chardet  # Its tables take 8 MB, which a bot that is sent no file can spare.

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if not encoding:
        raise Refusal("The file is not text, or has control characters in it.", SAVE_AS)
    assumed = _(
        "The file is not Unicode, so I assumed the encoding {encoding}. "
        "If any letters look wrong, save it as “CSV UTF-8”.",
        encoding=encoding,
    )
    notes = [] if data.isascii() or encoding.lower().startswith("utf") else [assumed]
    return lambda: io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), notes


def text_sheets(open_text: Callable[[], TextIO]) -> list[Sheet]:
    return [Sheet(partial(_text_blocks, open_text, mark), mark) for mark in SEPARATORS]


def _text_blocks(open_text: Callable[[], TextIO], separator: str, size: int) -> Iterator[Block]:
    reader = csv.reader(open_text(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first, fault = reader.line_num + 1, None
        rows: list[list[str]] = []
        try:
            rows += islice(reader, size)  # This keeps the rows that come before an error.
        except UnicodeError:
            raise Refusal("The file is not text in an encoding I can tell.", SAVE_AS) from None
        except csv.Error as error:
            fault = _CELL_TOO_LONG if "limit" in str(error) else _STRAY_QUOTE
        starts: Sequence[int] = range(first, reader.line_num + 2)
        if len(starts) != len(rows) + 1:  # A quoted cell can span lines.
            heights = (1 + len(_LINE_BREAK.findall(",".join(cells))) for cells in rows)
            starts = list(accumulate(heights, initial=first))
        if rows:
            yield starts[:-1], rows
        if fault:
            yield starts[-1:], fault
        elif not rows:
            return
