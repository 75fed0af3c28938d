"""Text as numbered rows of text, before anything is known of its columns."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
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

Row = tuple[int, list[str] | Text]
"""The line where it starts, with its cells or with the reason it has none."""
Rows = Iterator[Row]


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

    rows: Callable[[], Rows]
    separator: str = ""
    name: str = ""


def decoded(data: bytes) -> tuple[Callable[[], TextIO], list[Text]]:
    """A way to open the bytes as text, again and without a copy, and a note if that is a guess."""
    import chardet  # Its tables take 8 MB, which a bot that is sent no file can spare.

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if not encoding:
        raise Refusal("The file is not text, or has control characters in it.", SAVE_AS)
    assumed = _(
        "The file is not Unicode, so I assumed the encoding {encoding}. "
        "If any letters look wrong, save it as “CSV UTF-8”.",
        encoding=encoding,
    )
    notes = [] if encoding.lower().startswith(("utf", "ascii")) else [assumed]
    return lambda: io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), notes


def text_sheets(open_text: Callable[[], TextIO]) -> list[Sheet]:
    return [Sheet(partial(_text_rows, open_text, mark), mark) for mark in SEPARATORS]


def _text_rows(open_text: Callable[[], TextIO], separator: str) -> Rows:
    reader = csv.reader(open_text(), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except UnicodeError:
            raise Refusal("The file is not text in an encoding I can tell.", SAVE_AS) from None
        except csv.Error as error:
            yield line, _CELL_TOO_LONG if "limit" in str(error) else _STRAY_QUOTE
            line = reader.line_num + 1
