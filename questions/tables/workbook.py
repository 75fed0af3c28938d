"""An xlsx workbook's sheets as rows of text, each cell as its author saw it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import openpyxl

from questions.refusal import Refusal
from questions.tables.cells import Stored
from questions.tables.sheets import SAVE_AS, Limits, Rows, Sheet

MAX_SHEETS = 50

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
# A script can write a formula with no result, which openpyxl would report as an empty cell.
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')

# openpyxl warns of each feature that it would drop on saving, and nothing here saves.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def worksheets(data: bytes, limits: Limits) -> list[Sheet]:
    """The visible sheets, in order."""
    with _refusing_damage():
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the size that a member declares.
            if sum(member.file_size for member in archive.infolist()) > limits.unpacked_size:
                raise Refusal(
                    f"The workbook unpacks to more than {limits.unpacked_size / 1e6:g} MB, "
                    "the limit. Save the sheet as CSV."
                )
            for name in archive.namelist():
                if "worksheets/" in name and (cell := _NO_RESULT.search(archive.read(name))):
                    raise Refusal(
                        f"The formula in cell {cell[1].decode()} has never been calculated. "
                        "Open the workbook in a spreadsheet and save it again."
                    )
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > MAX_SHEETS:
        raise Refusal(f"The workbook has more than {MAX_SHEETS} sheets, the limit.")
    return [Sheet(partial(_rows, sheet, limits), name=sheet.title) for sheet in sheets]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # A damaged archive can fail in zipfile, zlib, XML or openpyxl.
        raise Refusal(f"The file is damaged, or is not an xlsx workbook. {SAVE_AS}") from error


def _rows(sheet: Any, limits: Limits) -> Rows:
    sheet.reset_dimensions()  # Some programs declare an extent that would cut the table short.
    spanned = size = 0
    with _refusing_damage():
        for line, cells in enumerate(sheet.iter_rows(), start=1):
            spanned += len(cells) or 1
            if spanned > limits.cells:
                raise Refusal(
                    f"The sheet “{sheet.title}” spans more than {limits.cells:,} cells, the limit. "
                    "Copy the table alone to a new workbook."
                )
            texts = [_text(cell) for cell in cells]
            while texts and not texts[-1]:
                texts.pop()
            # A workbook stores a repeated text once, so its own size does not bound this.
            size += sum(map(len, texts))
            limits.check_size(size)
            yield line, texts


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float() if "%" in _codes(cell):
            # A sheet stores 45% as 0.45, and writes 45% when saved as CSV.
            return Stored(f"{Decimal(f'{value:.15g}').scaleb(2):f}%")
        case int() | float():
            return Stored(repr(value).removesuffix(".0"))
        case datetime() if value.time() == time() and "h" not in _codes(cell):
            return value.date().isoformat()
        case datetime():
            return (value + timedelta(seconds=0.5)).isoformat(" ", "seconds")
        case timedelta():
            return f"{round(value.total_seconds())}s"
    return str(value)


def _codes(cell: Any) -> str:
    """A cell's number format, less the text that it merely prints."""
    return _LITERAL.sub("", cell.number_format).lower()
