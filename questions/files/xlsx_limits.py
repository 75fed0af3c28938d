"""Weighing a workbook's parts before openpyxl builds an object for every element in them.

A few kilobytes of zip can hold a million elements, so a file's size bounds nothing.
"""

import io
import re
import zipfile
from collections import Counter
from xml.parsers import expat

from openpyxl.xml.constants import SHEET_MAIN_NS

from questions.files.sheets import Limits
from questions.refusal import Refusal

MAX_EXTRAS = 40_000
MAX_TEXTS = 200_000
# Sheets shrink some ten or twenty times.
MAX_SHRINKAGE = 200
# These three are Excel's own.
_MAX_ROWS, _MAX_ROW, _MAX_FORMAT = 1_048_576, 16_384, 255
# More than the longest cell or formula that a spreadsheet can hold.
_CHUNK = 2**18
_BYTES_AN_EXTRA = 200

_REMEDY = "Copy the table's values to a new workbook, or save the sheet as CSV."
# A script can write a formula with no result, which openpyxl would report as an empty cell.
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
# Where plain data stands, which openpyxl reads cheaply and lets go of. All else is an extra.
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


def _too_much(what: str) -> Refusal:
    return Refusal("The workbook has {what}, the limit. {remedy}", what=what, remedy=_REMEDY)


class WeighedArchive(zipfile.ZipFile):
    """A part that is read whole is weighed by itself. Call `weigh` before streaming one."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        super().__init__(io.BytesIO(data))
        if sum(member.file_size for member in self.infolist()) > limits.unpacked_size:
            raise Refusal(
                "The workbook unpacks to more than {unpacked_size} MB, the limit. Save the sheet "
                "as CSV.",
                unpacked_size=f"{limits.unpacked_size / 1000000.0:g}",
            )
        self._extras = 0
        self._seen: Counter[str] = Counter()
        self._most = {
            _CELL: (limits.cells, "cells"),
            _ROW: (min(limits.cells, _MAX_ROWS), "rows"),
            _TEXT: (min(limits.cells // 4, MAX_TEXTS), "different texts"),
        }
        self._unread = limits.unpacked_size

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        member = self.getinfo(name) if isinstance(name, str) else name
        self._add_extras(member.file_size // _BYTES_AN_EXTRA)
        self.weigh(member.filename, streamed=False)
        with self.open(member) as part:
            # With no size given, zipfile unpacks it all before it cuts it to the declared size.
            return part.read(member.file_size)

    def weigh(self, name: str, *, streamed: bool = True) -> None:
        member = self.getinfo(name)
        self._unread -= member.file_size
        if self._unread < 0 or member.compress_type > zipfile.ZIP_DEFLATED:
            raise ValueError("No spreadsheet uses a part twice, or packs one in another way")
        if member.file_size > max(4 * _CHUNK, MAX_SHRINKAGE * member.compress_size):
            raise _too_much(f"a part that unpacks to more than {MAX_SHRINKAGE} times its size")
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
                    raise _too_much(f"a number format of more than {_MAX_FORMAT} characters")

        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = start, lambda _tag: path.pop()
        parser.StartDoctypeDeclHandler = _refuse_doctype
        held, tail = 0, b""
        with self.open(member) as part:
            while chunk := part.read(_CHUNK):
                parser.Parse(chunk)
                if len(chunk) == _CHUNK and not met:
                    raise _too_much("a text of more than 32,767 characters")
                # A row or a text is held in memory until it ends.
                held = 0 if _ROW in met or _TEXT in met else held + len(met)
                if held > 4 * _MAX_ROW:
                    raise _too_much(f"a row of more than {_MAX_ROW:,} cells")
                self._count(met)
                met.clear()
                _check_calculated(tail + chunk)
                tail = chunk[-_CHUNK // 8 :]

    def _count(self, places: list[str]) -> None:
        new, seen = Counter(places), self._seen
        seen.update(new)
        # A cell has at most four elements, and a few of them may spill into the next chunk.
        self._add_extras(max(0, len(places) - new["?"] - 4 * sum(new[p] for p in self._most) - 4))
        for place in self._most:
            self._check(place, seen[place])

    def _check(self, place: str, count: int) -> None:
        most, what = self._most[place]
        if count > most:
            raise _too_much(f"more than {most:,} {what}")

    def _add_extras(self, count: int) -> None:
        self._extras += count
        if self._extras > MAX_EXTRAS:
            raise _too_much(f"more than {MAX_EXTRAS:,} styles, names, merged cells and the like")


def _refuse_doctype(*_declaration: object) -> None:
    raise ValueError("No spreadsheet declares a document type")


def _check_calculated(xml: bytes) -> None:
    if cell := _NO_RESULT.search(xml):
        raise Refusal(
            "The formula in cell {decode} has never been calculated. Open the workbook in a "
            "spreadsheet and save it again.",
            decode=cell[1].decode(),
        )
