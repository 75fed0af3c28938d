"""An xlsx workbook's sheets as rows of text, each cell as its author saw it."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.xml.constants import SHARED_STRINGS

from questions.files.cells import Stored
from questions.files.reading.sheets import SAVE_AS, Block, Limits, Sheet
from questions.files.reading.xlsx_limits import CheckedArchive
from questions.i18n import format_count
from questions.refusal import Refusal

MAX_SHEETS = 50

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')

# openpyxl warns of each feature that it would drop on saving, and nothing here saves.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def worksheets(data: bytes, limits: Limits) -> list[Sheet]:
    """The visible sheets, in order.

    These are the steps of `openpyxl.load_workbook` that cells need. It would also load charts,
    properties and hidden sheets, and leave no moment to check a part's size.
    """
    with _refusing_damage():
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.archive = archive = CheckedArchive(data, limits)
        reader.read_manifest()
        reader.read_workbook()
        visible = [
            (sheet.name, link.target)
            for sheet, link in reader.parser.find_sheets()
            if sheet.state == "visible"
            and "chartsheet" not in link.Type
            and link.target in archive.NameToInfo
        ]
        if len(visible) > MAX_SHEETS:
            raise Refusal("The workbook has more than {limit} sheets, the limit.", limit=MAX_SHEETS)
        if texts := next(reader.package.findall(SHARED_STRINGS), None):
            archive.check_part(texts.PartName[1:])
        for _name, part in visible:
            archive.check_part(part)
        apply_stylesheet(archive, reader.wb)
        reader.read_strings()
        sheets = [_Unsized(reader.wb, *each, reader.shared_strings) for each in visible]
    return [Sheet(partial(_blocks, sheet, limits), name=sheet.title) for sheet in sheets]


class _Unsized(ReadOnlyWorksheet):
    def _get_size(self) -> None:
        """Ignore the declared size: it may be too small, and finding it may read every row."""


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # A damaged archive can fail in zipfile, zlib, XML or openpyxl.
        raise Refusal("The file is damaged, or is not an xlsx workbook.", SAVE_AS) from error


def _blocks(sheet: Any, limits: Limits, size: int) -> Iterator[Block]:
    rows, line = _rows(sheet, limits), 1
    while some := list(islice(rows, size)):
        yield range(line, line + len(some)), some
        line += len(some)


def _rows(sheet: Any, limits: Limits) -> Iterator[list[str]]:
    spanned = size = 0
    with _refusing_damage():
        for cells in sheet.iter_rows():
            spanned += len(cells) or 1
            if spanned > limits.cells:
                raise Refusal(
                    "The sheet “{title}” spans more than {cells} cells, the limit. Copy the table "
                    "alone to a new workbook.",
                    title=sheet.title,
                    cells=format_count(limits.cells),
                )
            texts = [_text(cell) for cell in cells]
            while texts and not texts[-1]:
                texts.pop()
            # A workbook stores a repeated text once, so its own size does not bound this.
            size += sum(map(len, texts))
            limits.check_size(size)
            yield texts


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float() if "%" in _codes(cell.number_format):
            # A sheet stores 45% as 0.45, and writes 45% when saved as CSV.
            return Stored(f"{Decimal(f'{value:.15g}').scaleb(2):f}%")
        case int() | float():
            return Stored(repr(value).removesuffix(".0"))
        case datetime() if value.time() == time() and "h" not in _codes(cell.number_format):
            return value.date().isoformat()
        case datetime():
            return (value + timedelta(seconds=0.5)).isoformat(" ", "seconds")
        case timedelta():
            return f"{round(value.total_seconds())}s"
    return str(value)


@lru_cache
def _codes(number_format: str) -> str:
    """A cell's number format, less the text that it merely prints."""
    return _LITERAL.sub("", number_format).lower()
