"""Checking the size of a workbook's parts before openpyxl builds an object for each element.

A few kilobytes of zip can hold a million elements, so a file's size bounds nothing.
"""

import io
import re
import zipfile
from collections import Counter
from xml.parsers import expat

from openpyxl.xml.constants import SHEET_MAIN_NS

from questions.files.reading.sheets import Limits
from questions.i18n import _, format_count
from questions.refusal import Refusal

MAX_EXTRAS = 40_000
MAX_TEXTS = 200_000
# Sheets shrink some ten or twenty times.
MAX_SHRINKAGE = 200
# These are Excel's own.
_MAX_ROWS, _MAX_ROW, _MAX_FORMAT = 1_048_576, 16_384, 255
_LONG_ROW = _("The workbook has a row of more than 16,384 cells, the limit.")
_LONG_TEXT = _("The workbook has a text of more than 32,767 characters, the limit.")
_LONG_FORMAT = _("The workbook has a number format of more than 255 characters, the limit.")
# More than the longest cell or formula that a spreadsheet can hold.
_CHUNK = 2**18
_BYTES_AN_EXTRA = 200

_REMEDY = _("Copy the table's values to a new workbook, or save the sheet as CSV.")
# A script can write a formula with no result, which openpyxl would report as an empty cell.
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
# The paths of elements that hold plain data, which openpyxl streams. It keeps any other element
# in memory, and those count as "extras".
_DATA = {
    (parent, f"{SHEET_MAIN_NS} {tag}"): f"{parent}/{tag}"
    for parent, tags in {
        "": ["worksheet", "sst"],
        "/sst": ["si"],
        "/sst/si": ["t"],
        "/worksheet": ["sheetData"],
        "/worksheet/sheetData": ["row"],
        "/worksheet/sheetData/row": ["c"],
        "/worksheet/sheetData/row/c": ["v", "f", "is"],
        "/worksheet/sheetData/row/c/is": ["t"],
    }.items()
    for tag in tags
}
_TEXT, _ROW, _CELL = "/sst/si", "/worksheet/sheetData/row", "/worksheet/sheetData/row/c"


class CheckedArchive(zipfile.ZipFile):
    """A part that is read whole is checked by itself. Call `check_part` before streaming one."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        super().__init__(io.BytesIO(data))
        if sum(member.file_size for member in self.infolist()) > limits.unpacked_size:
            raise Refusal(
                "The workbook unpacks to more than {mb} MB, the limit. Save the sheet as CSV.",
                mb=f"{limits.unpacked_size / 1e6:g}",
            )
        self._extras = 0
        self._seen: Counter[str] = Counter()
        self._most = {
            _CELL: limits.cells,
            _ROW: min(limits.cells, _MAX_ROWS),
            _TEXT: min(limits.cells // 4, MAX_TEXTS),
        }
        self._unread = limits.unpacked_size

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        member = self.getinfo(name) if isinstance(name, str) else name
        self._add_extras(member.file_size // _BYTES_AN_EXTRA)
        self.check_part(member.filename, streamed=False)
        with self.open(member) as part:
            # With no size given, zipfile unpacks it all before it cuts it to the declared size.
            return part.read(member.file_size)

    def check_part(self, name: str, *, streamed: bool = True) -> None:
        member = self.getinfo(name)
        self._unread -= member.file_size
        if self._unread < 0 or member.compress_type > zipfile.ZIP_DEFLATED:
            raise ValueError("No spreadsheet uses a part twice, or packs one in another way")
        if member.file_size > max(4 * _CHUNK, MAX_SHRINKAGE * member.compress_size):
            raise Refusal(
                "The workbook has a part that unpacks to more than {n} times its size, the limit.",
                _REMEDY,
                n=MAX_SHRINKAGE,
            )
        with self.open(member) as part:
            # Parsing would take seconds to count millions of cells.
            chunks = iter(lambda: part.read(_CHUNK), b"")
            self._check(_CELL, sum(each.count(b"<c") for each in chunks))
        path, met = ["" if streamed else "?"], []

        def start(tag: str, attributes: dict[str, str]) -> None:
            path.append(place := _DATA.get((path[-1], tag), "?"))
            met.append(place)
            if place == "?" or len(attributes) > 16:
                self._add_extras(1 + len(attributes) // 8 + len(attributes.get("sqref", "")) // 8)
                if len(attributes.get("formatCode", "")) > _MAX_FORMAT:
                    raise Refusal(_LONG_FORMAT, _REMEDY)

        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = start, lambda _tag: path.pop()
        parser.StartDoctypeDeclHandler = _refuse_doctype
        held, tail = 0, b""
        with self.open(member) as part:
            while chunk := part.read(_CHUNK):
                parser.Parse(chunk)
                if len(chunk) == _CHUNK and not met:
                    raise Refusal(_LONG_TEXT, _REMEDY)
                # A row or a text is held in memory until it ends.
                held = 0 if _ROW in met or _TEXT in met else held + len(met)
                if held > 4 * _MAX_ROW:
                    raise Refusal(_LONG_ROW, _REMEDY)
                self._count(met)
                met.clear()
                _check_calculated(tail + chunk)
                tail = chunk[-_CHUNK // 8 :]

    def _count(self, places: list[str]) -> None:
        new = Counter(places)
        self._seen.update(new)
        # A cell has at most four elements, and a few of them may spill into the next chunk.
        self._add_extras(max(0, len(places) - new["?"] - 4 * sum(new[p] for p in self._most) - 4))
        for place in self._most:
            self._check(place, self._seen[place])

    def _check(self, place: str, count: int) -> None:
        if count > self._most[place]:
            limit = format_count(self._most[place])
            cells = _("The workbook has more than {limit} cells, the limit.", limit=limit)
            rows = _("The workbook has more than {limit} rows, the limit.", limit=limit)
            texts = _("The workbook has more than {limit} different texts, the limit.", limit=limit)
            raise Refusal({_CELL: cells, _ROW: rows, _TEXT: texts}[place], _REMEDY)

    def _add_extras(self, count: int) -> None:
        self._extras += count
        if self._extras > MAX_EXTRAS:
            raise Refusal(
                "The workbook has more than {n} styles, names, merged cells and the like, "
                "the limit.",
                _REMEDY,
                n=format_count(MAX_EXTRAS),
            )


def _refuse_doctype(*_declaration: object) -> None:
    raise ValueError("No spreadsheet declares a document type")


def _check_calculated(xml: bytes) -> None:
    if cell := _NO_RESULT.search(xml):
        raise Refusal(
            "The formula in cell {cell} has never been calculated. Open the workbook in a "
            "spreadsheet and save it again.",
            cell=cell[1].decode(),
        )
