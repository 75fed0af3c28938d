"""A file's bytes as numbered rows of text, before anything is known of its columns."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from questions.i18n import Text, _
from questions.refusal import Refusal

SEPARATORS = (",", ";", "\t")
# What spreadsheets save: Unicode, and the code pages of Windows and the Mac.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5hkscs", "ascii"),
)
ENCODING_SAMPLE = 10_000_000
SAVE_AS = _("Save it as “CSV UTF-8” or as an Excel workbook (.xlsx) with no password.")

Rows = Iterator[tuple[int, list[str] | Text]]
"""The line where each row starts, with its cells or with the reason it has none."""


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
            raise Refusal(
                "The file is larger than {size} MB, the limit.", size=f"{self.size / 1000000.0:g}"
            )


class Sheet(NamedTuple):
    """Somewhere a table may be: a workbook's named sheet, or text split at one separator."""

    rows: Callable[[], Rows]
    separator: str = ""
    name: str = ""


def sheets_of(data: bytes, limits: Limits) -> list[Sheet]:
    limits.check_size(len(data))
    if not data or data.isspace():
        raise Refusal("The file is empty.")
    if data.startswith(b"PK\x03\x04"):
        # Imported here because openpyxl takes longer to load than a small CSV file to score.
        from questions.files.xlsx import worksheets

        return worksheets(data, limits)
    import chardet  # Its tables take 8 MB, which a bot that is sent no file can spare.

    guess = chardet.detect(data, max_bytes=ENCODING_SAMPLE, include_encodings=ENCODINGS)
    # ASCII is part of UTF-8, and a name further down than the sample may need the rest.
    encoding = (guess["encoding"] or "ascii").replace("ascii", "utf-8")
    return [Sheet(partial(_text_rows, data, encoding, mark), mark) for mark in SEPARATORS]


def _text_rows(data: bytes, encoding: str, separator: str) -> Rows:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except UnicodeError:
            raise Refusal(
                "The file is not text in an encoding I can tell. {save_as}", save_as=SAVE_AS
            ) from None
        except csv.Error as error:
            yield line, _CELL_TOO_LONG if "limit" in str(error) else _STRAY_QUOTE
            line = reader.line_num + 1


_STRAY_QUOTE = _(
    "A cell starts with a double quote but does not end with one. "
    'Quote the whole cell and double the quotes inside it: """Hamlet"" has how many lines?"'
)
_CELL_TOO_LONG = _("A cell is far too long. Is a closing double quote missing?")
